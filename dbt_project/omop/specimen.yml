models:
  - name: specimen
    description: One row per culture taken. Results are not read.
    config:
      contract: {enforced: true}
    columns:
      - name: specimen_id
        data_type: bigint
        description: "Numbered in order of content, so the same input gives the same ids."
        constraints: [{type: not_null}]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: specimen_concept_id
        data_type: integer
        description: "Blood specimen, or 0 for any other culture."
        constraints: [{type: not_null}]
      - name: specimen_type_concept_id
        data_type: integer
        description: Always EHR.
        constraints: [{type: not_null}]
      - name: specimen_date
        data_type: date
        description: Day of sampling.
        constraints: [{type: not_null}]
      - {name: specimen_datetime, data_type: timestamp, description: Null where only the day is known.}
      - {name: quantity, data_type: double, description: Not filled.}
      - {name: unit_concept_id, data_type: integer, description: Not filled.}
      - {name: anatomic_site_concept_id, data_type: integer, description: Not filled.}
      - {name: disease_status_concept_id, data_type: integer, description: Not filled.}
      - {name: specimen_source_id, data_type: varchar, description: The source's id of the specimen.}
      - {name: specimen_source_value, data_type: varchar, description: "`blood_culture` or `other_culture`."}
      - {name: unit_source_value, data_type: varchar, description: Not filled.}
      - {name: anatomic_site_source_value, data_type: varchar, description: The source's kind of specimen.}
      - {name: disease_status_source_value, data_type: varchar, description: Not filled.}
      - {name: available_datetime, data_type: timestamp, description: "Extension: when the record could first be known. Features use this clock, labels the event time."}
