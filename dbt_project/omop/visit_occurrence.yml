models:
  - name: visit_occurrence
    description: "One row per hospital stay that holds an ICU stay. Where the source has none, the ICU stay itself."
    config:
      contract: {enforced: true}
    columns:
      - name: visit_occurrence_id
        data_type: bigint
        description: "The source's id if it is a plain number, else a hash of it."
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: visit_concept_id
        data_type: integer
        description: Always an inpatient visit.
        constraints: [{type: not_null}]
      - name: visit_start_date
        data_type: date
        description: Day of hospital admission.
        constraints: [{type: not_null}]
      - {name: visit_start_datetime, data_type: timestamp, description: "Hospital admission, where the source has it."}
      - name: visit_end_date
        data_type: date
        description: Day of hospital discharge.
        constraints: [{type: not_null}]
      - {name: visit_end_datetime, data_type: timestamp, description: "Hospital discharge, or else the last ICU discharge."}
      - name: visit_type_concept_id
        data_type: integer
        description: Always EHR.
        constraints: [{type: not_null}]
      - {name: provider_id, data_type: bigint, description: Not filled.}
      - {name: care_site_id, data_type: bigint, description: Not filled.}
      - {name: visit_source_value, data_type: varchar, description: The admission type.}
      - {name: visit_source_concept_id, data_type: integer, description: Not filled.}
      - {name: admitted_from_concept_id, data_type: integer, description: Not filled.}
      - {name: admitted_from_source_value, data_type: varchar, description: Not filled.}
      - {name: discharged_to_concept_id, data_type: integer, description: Not filled.}
      - {name: discharged_to_source_value, data_type: varchar, description: Not filled.}
      - {name: preceding_visit_occurrence_id, data_type: bigint, description: Not filled.}
