models:
  - name: cdm_source
    description: One row that describes this database.
    config:
      contract: {enforced: true}
    columns:
      - name: cdm_source_name
        data_type: varchar
        description: The source's name.
        constraints: [{type: not_null}]
      - name: cdm_source_abbreviation
        data_type: varchar
        description: The same.
        constraints: [{type: not_null}]
      - name: cdm_holder
        data_type: varchar
        description: "Always \"This site\"."
        constraints: [{type: not_null}]
      - {name: source_description, data_type: varchar, description: What the CDM covers.}
      - {name: source_documentation_reference, data_type: varchar, description: Not filled.}
      - {name: cdm_etl_reference, data_type: varchar, description: "Always \"icufed\"."}
      - name: source_release_date
        data_type: date
        description: Day of the last record.
        constraints: [{type: not_null}]
      - name: cdm_release_date
        data_type: date
        description: The same.
        constraints: [{type: not_null}]
      - {name: cdm_version, data_type: varchar, description: Always 5.4.}
      - name: cdm_version_concept_id
        data_type: integer
        description: The concept of that version.
        constraints: [{type: not_null}]
      - name: vocabulary_version
        data_type: varchar
        description: Only the concepts in use are included.
        constraints: [{type: not_null}]
