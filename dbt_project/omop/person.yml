models:
  - name: person
    description: One row per person with an ICU stay.
    config:
      contract: {enforced: true}
    columns:
      - name: person_id
        data_type: bigint
        description: "The source's id if it is a plain number, else a hash of it."
        constraints: [{type: not_null}]
        data_tests: [unique]
      - name: gender_concept_id
        data_type: integer
        description: "Male, female, or 0 if unknown."
        constraints: [{type: not_null}]
      - name: year_of_birth
        data_type: integer
        description: 0 where the source gives no age.
        constraints: [{type: not_null}]
      - {name: month_of_birth, data_type: integer, description: Not filled.}
      - {name: day_of_birth, data_type: integer, description: Not filled.}
      - {name: birth_datetime, data_type: timestamp, description: "Worked back from the age, so only as exact as that is."}
      - name: race_concept_id
        data_type: integer
        description: Always 0.
        constraints: [{type: not_null}]
      - name: ethnicity_concept_id
        data_type: integer
        description: Always 0.
        constraints: [{type: not_null}]
      - {name: location_id, data_type: bigint, description: Not filled.}
      - {name: provider_id, data_type: bigint, description: Not filled.}
      - {name: care_site_id, data_type: bigint, description: Not filled.}
      - {name: person_source_value, data_type: varchar, description: The source's id.}
      - {name: gender_source_value, data_type: varchar, description: Sex as the source spells it.}
      - {name: gender_source_concept_id, data_type: integer, description: Not filled.}
      - {name: race_source_value, data_type: varchar, description: Not filled.}
      - {name: race_source_concept_id, data_type: integer, description: Not filled.}
      - {name: ethnicity_source_value, data_type: varchar, description: Not filled.}
      - {name: ethnicity_source_concept_id, data_type: integer, description: Not filled.}
