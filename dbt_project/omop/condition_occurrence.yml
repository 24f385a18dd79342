models:
  - name: condition_occurrence
    description: "One row per stay that the source itself labels as septic. Derived labels are in `clinical.sepsis_onset`."
    config:
      contract: {enforced: true}
    columns:
      - name: condition_occurrence_id
        data_type: bigint
        description: "Numbered in order of content, so the same input gives the same ids."
        constraints: [{type: not_null}]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: condition_concept_id
        data_type: integer
        description: Sepsis.
        constraints: [{type: not_null}]
      - name: condition_start_date
        data_type: date
        description: Day of the onset.
        constraints: [{type: not_null}]
      - {name: condition_start_datetime, data_type: timestamp, description: The first positive label.}
      - {name: condition_end_date, data_type: date, description: Not filled.}
      - {name: condition_end_datetime, data_type: timestamp, description: Not filled.}
      - name: condition_type_concept_id
        data_type: integer
        description: Always EHR.
        constraints: [{type: not_null}]
      - {name: condition_status_concept_id, data_type: integer, description: Not filled.}
      - {name: stop_reason, data_type: varchar, description: Not filled.}
      - {name: provider_id, data_type: bigint, description: Not filled.}
      - {name: visit_occurrence_id, data_type: bigint, description: The hospital stay around that ICU stay.}
      - {name: visit_detail_id, data_type: bigint, description: "The ICU stay that the source names, or else the one that the time falls in."}
      - {name: condition_source_value, data_type: varchar, description: The source's item.}
      - {name: condition_source_concept_id, data_type: integer, description: Not filled.}
      - {name: condition_status_source_value, data_type: varchar, description: Not filled.}
      - {name: available_datetime, data_type: timestamp, description: "Extension. Always null: a label is assigned in hindsight, and is never an input."}
