models:
  - name: procedure_occurrence
    description: "One row per recorded span of ventilation, intubation or extubation."
    config:
      contract: {enforced: true}
    columns:
      - name: procedure_occurrence_id
        data_type: bigint
        description: "Numbered in order of content, so the same input gives the same ids."
        constraints: [{type: not_null}]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: procedure_concept_id
        data_type: integer
        description: The procedure.
        constraints: [{type: not_null}]
      - name: procedure_date
        data_type: date
        description: Day of the start.
        constraints: [{type: not_null}]
      - {name: procedure_datetime, data_type: timestamp, description: The start.}
      - {name: procedure_end_date, data_type: date, description: Day of the end.}
      - {name: procedure_end_datetime, data_type: timestamp, description: The end. Null while ventilation still runs.}
      - name: procedure_type_concept_id
        data_type: integer
        description: Always EHR.
        constraints: [{type: not_null}]
      - {name: modifier_concept_id, data_type: integer, description: Not filled.}
      - {name: quantity, data_type: integer, description: Not filled.}
      - {name: provider_id, data_type: bigint, description: Not filled.}
      - {name: visit_occurrence_id, data_type: bigint, description: The hospital stay around that ICU stay.}
      - {name: visit_detail_id, data_type: bigint, description: "The ICU stay that the source names, or else the one that the time falls in."}
      - {name: procedure_source_value, data_type: varchar, description: The source's item.}
      - {name: procedure_source_concept_id, data_type: integer, description: Not filled.}
      - {name: modifier_source_value, data_type: varchar, description: Not filled.}
      - {name: available_datetime, data_type: timestamp, description: "Extension: when the record could first be known. Features use this clock, labels the event time."}
