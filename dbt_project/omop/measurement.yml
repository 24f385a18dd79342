models:
  - name: measurement
    description: "One row per mapped, plausible value, in the unit of its variable."
    config:
      contract: {enforced: true}
    columns:
      - name: measurement_id
        data_type: bigint
        description: "A 63-bit hash of the content, so the same input gives the same ids."
        constraints: [{type: not_null}]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: measurement_concept_id
        data_type: integer
        description: The variable's concept.
        constraints: [{type: not_null}]
      - name: measurement_date
        data_type: date
        description: Day of the measurement.
        constraints: [{type: not_null}]
      - {name: measurement_datetime, data_type: timestamp, description: When it was charted or drawn.}
      - {name: measurement_time, data_type: varchar, description: Not filled.}
      - name: measurement_type_concept_id
        data_type: integer
        description: "Lab for a laboratory result, EHR for a bedside value."
        constraints: [{type: not_null}]
      - {name: operator_concept_id, data_type: integer, description: Set where the value is a detection limit.}
      - {name: value_as_number, data_type: double, description: The value. Null only for a urine record whose volume cannot be told.}
      - {name: value_as_concept_id, data_type: integer, description: "Marks a verbal GCS of 1 that stands for \"intubated\"."}
      - {name: unit_concept_id, data_type: integer, description: The UCUM unit.}
      - {name: range_low, data_type: double, description: Not filled.}
      - {name: range_high, data_type: double, description: Not filled.}
      - {name: provider_id, data_type: bigint, description: Not filled.}
      - {name: visit_occurrence_id, data_type: bigint, description: The hospital stay around that ICU stay.}
      - {name: visit_detail_id, data_type: bigint, description: "The ICU stay that the source names, or else the one that the time falls in."}
      - {name: measurement_source_value, data_type: varchar, description: The source's item.}
      - {name: measurement_source_concept_id, data_type: integer, description: Not filled.}
      - {name: unit_source_value, data_type: varchar, description: The source's unit.}
      - {name: unit_source_concept_id, data_type: integer, description: Not filled.}
      - {name: value_source_value, data_type: varchar, description: The source's value.}
      - {name: measurement_event_id, data_type: bigint, description: Not filled.}
      - {name: meas_event_field_concept_id, data_type: integer, description: Not filled.}
      - {name: available_datetime, data_type: timestamp, description: "Extension: when the record could first be known. Features use this clock, labels the event time."}
