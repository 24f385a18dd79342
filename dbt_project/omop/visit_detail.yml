models:
  - name: visit_detail
    description: One row per ICU stay.
    config:
      contract: {enforced: true}
    columns:
      - name: visit_detail_id
        data_type: bigint
        description: "The source's id if it is a plain number, else a hash of it."
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: visit_detail_concept_id
        data_type: integer
        description: Always intensive care.
        constraints: [{type: not_null}]
      - name: visit_detail_start_date
        data_type: date
        description: Day of ICU admission.
        constraints: [{type: not_null}]
      - {name: visit_detail_start_datetime, data_type: timestamp, description: ICU admission.}
      - name: visit_detail_end_date
        data_type: date
        description: Day of ICU discharge.
        constraints: [{type: not_null}]
      - {name: visit_detail_end_datetime, data_type: timestamp, description: "ICU discharge, or else the stay's last record."}
      - name: visit_detail_type_concept_id
        data_type: integer
        description: Always EHR.
        constraints: [{type: not_null}]
      - {name: provider_id, data_type: bigint, description: Not filled.}
      - {name: care_site_id, data_type: bigint, description: The hospital and unit.}
      - {name: visit_detail_source_value, data_type: varchar, description: The source's id.}
      - {name: visit_detail_source_concept_id, data_type: integer, description: Not filled.}
      - {name: admitted_from_concept_id, data_type: integer, description: Not filled.}
      - {name: admitted_from_source_value, data_type: varchar, description: Not filled.}
      - {name: discharged_to_source_value, data_type: varchar, description: Not filled.}
      - {name: discharged_to_concept_id, data_type: integer, description: Not filled.}
      - {name: preceding_visit_detail_id, data_type: bigint, description: Not filled.}
      - {name: parent_visit_detail_id, data_type: bigint, description: Not filled.}
      - name: visit_occurrence_id
        data_type: bigint
        description: The hospital stay.
        constraints: [{type: not_null}]
