models:
  - name: observation_period
    description: "One row per person, from their first record to their last."
    config:
      contract: {enforced: true}
    columns:
      - name: observation_period_id
        data_type: bigint
        description: The person's id.
        constraints: [{type: not_null}]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: observation_period_start_date
        data_type: date
        description: Day of the first record or admission.
        constraints: [{type: not_null}]
      - name: observation_period_end_date
        data_type: date
        description: Day of the last record or discharge.
        constraints: [{type: not_null}]
      - name: period_type_concept_id
        data_type: integer
        description: Always EHR.
        constraints: [{type: not_null}]
