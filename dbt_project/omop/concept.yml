models:
  - name: concept
    description: "The concepts in use, so that no vocabulary download is needed."
    config:
      contract: {enforced: true}
    columns:
      - name: concept_id
        data_type: integer
        description: The OMOP concept.
        constraints: [{type: not_null}]
      - name: concept_name
        data_type: varchar
        description: Its name.
        constraints: [{type: not_null}]
      - name: domain_id
        data_type: varchar
        description: Its domain.
        constraints: [{type: not_null}]
      - name: vocabulary_id
        data_type: varchar
        description: Its vocabulary.
        constraints: [{type: not_null}]
      - name: concept_class_id
        data_type: varchar
        description: Its class.
        constraints: [{type: not_null}]
      - {name: standard_concept, data_type: varchar, description: S where our references show it to be standard.}
      - name: concept_code
        data_type: varchar
        description: Its code in that vocabulary.
        constraints: [{type: not_null}]
      - name: valid_start_date
        data_type: date
        description: OMOP's default start.
        constraints: [{type: not_null}]
      - name: valid_end_date
        data_type: date
        description: OMOP's default end.
        constraints: [{type: not_null}]
      - {name: invalid_reason, data_type: varchar, description: Not filled.}
