models:
  - name: drug_exposure
    description: "One row per antibiotic dose or order, and per span of a pressor at one rate."
    config:
      contract: {enforced: true}
    columns:
      - name: drug_exposure_id
        data_type: bigint
        description: "Numbered in order of content, so the same input gives the same ids."
        constraints: [{type: not_null}]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: drug_concept_id
        data_type: integer
        description: The ingredient.
        constraints: [{type: not_null}]
      - name: drug_exposure_start_date
        data_type: date
        description: Day of the start.
        constraints: [{type: not_null}]
      - {name: drug_exposure_start_datetime, data_type: timestamp, description: The start.}
      - name: drug_exposure_end_date
        data_type: date
        description: Day of the end.
        constraints: [{type: not_null}]
      - {name: drug_exposure_end_datetime, data_type: timestamp, description: "The end: equal to the start for a single dose, null while an infusion still runs."}
      - {name: verbatim_end_date, data_type: date, description: Not filled.}
      - name: drug_type_concept_id
        data_type: integer
        description: "A prescription, or an administration record."
        constraints: [{type: not_null}]
      - {name: stop_reason, data_type: varchar, description: Not filled.}
      - {name: refills, data_type: integer, description: Not filled.}
      - {name: quantity, data_type: double, description: Not filled.}
      - {name: days_supply, data_type: integer, description: Not filled.}
      - {name: sig, data_type: varchar, description: "The source's rate or amount, in `dose_unit_source_value`."}
      - {name: route_concept_id, data_type: integer, description: "The route, where it is recognised."}
      - {name: lot_number, data_type: varchar, description: Not filled.}
      - {name: provider_id, data_type: bigint, description: Not filled.}
      - {name: visit_occurrence_id, data_type: bigint, description: The hospital stay around that ICU stay.}
      - {name: visit_detail_id, data_type: bigint, description: "The ICU stay that the source names, or else the one that the time falls in."}
      - {name: drug_source_value, data_type: varchar, description: The source's item or drug name.}
      - {name: drug_source_concept_id, data_type: integer, description: Not filled.}
      - {name: route_source_value, data_type: varchar, description: The source's route.}
      - {name: dose_unit_source_value, data_type: varchar, description: The source's unit.}
      - {name: available_datetime, data_type: timestamp, description: "Extension: when the record could first be known. Features use this clock, labels the event time."}
      - {name: rate_ug_kg_min, data_type: double, description: "Extension: a pressor's infusion rate. Null for a bolus and where the dose is unknown."}
