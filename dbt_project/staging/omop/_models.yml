models:
  - name: cdm_origin
    description: One row, which says whether icufed wrote this CDM and its conventions hold.
    columns:
      - {name: is_ours, description: Whether `cdm_source` names icufed as its ETL.}

  - name: cdm_unit
    description: One row per variable and unit that it can be read in.
    columns:
      - {name: variable, description: Our variable.}
      - {name: unit_concept_id, description: The unit.}
      - {name: spelling, description: "Its UCUM code in lower case and without brackets, as in mmhg."}
      - {name: factor, description: Our value is the CDM's times this.}
      - {name: offset, description: Added after the factor.}

  - name: cdm_record
    description: One row per loaded row of the CDM's event tables, under one set of column names.
    columns:
      - &source_table {name: source_table, description: The CDM's table.}
      - &person_id {name: person_id, description: The CDM's id of the person.}
      - &visit_detail_id {name: visit_detail_id, description: The CDM's id of the stay in a unit.}
      - {name: concept_id, description: What was recorded.}
      - &source_value {name: source_value, description: Its local name or code.}
      - &item {name: item, description: What the mapping knows the row by.}
      - {name: type_concept_id, description: The kind of record.}
      - {name: occurred_on, description: The day.}
      - &occurred_at {name: occurred_at, description: The time.}
      - &ended_at {name: ended_at, description: The end.}
      - {name: available_at, description: When it could be known.}
      - {name: operator_concept_id, description: Marks a value beyond a limit.}
      - {name: number, description: The value or the quantity.}
      - {name: value_as_concept_id, description: A coded value.}
      - {name: text, description: The value in words.}
      - {name: unit_concept_id, description: The unit.}
      - &unit {name: unit, description: The unit in words.}
      - {name: rate_ug_kg_min, description: A pressor's rate.}
      - {name: route_concept_id, description: The route.}
      - &route {name: route, description: The route in words.}
      - {name: specimen_source_id, description: The sample.}
      - {name: is_ours, description: Whether icufed wrote this CDM.}

  - name: cdm_finding
    description: One row per record that is not of a drug, with its value in our unit.
    columns:
      - *source_table
      - *item
      - *source_value
      - *person_id
      - *visit_detail_id
      - *occurred_at
      - *ended_at
      - &stored_at {name: stored_at, description: "When it could be known, if the CDM says."}
      - &timing {name: timing, description: "How to read the times, as in `source_events`."}
      - {name: is_laboratory, description: Whether it became known after it happened.}
      - {name: number, description: The value in our unit.}
      - {name: text, description: "A value that the mapping lists, or a limit such as <0.1."}
      - *unit
      - {name: group_id, description: "The sample, or else the time, which ties the rows of one blood gas."}
      - &reject_reason {name: reject_reason, description: Why the row goes no further; null if it does.}

  - name: cdm_drug
    description: One row per drug exposure, under its ingredient and with a rate if it has a span.
    columns:
      - *source_table
      - *item
      - *source_value
      - *person_id
      - *visit_detail_id
      - *occurred_at
      - *ended_at
      - *stored_at
      - {name: is_laboratory, description: Whether it became known after it began.}
      - *timing
      - {name: number, description: "The rate, or the amount of a single dose."}
      - *unit
      - *route
      - *reject_reason
