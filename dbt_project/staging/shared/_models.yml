models:
  - name: stays
    description: 'One row per ICU stay of the source, with our ids.'
    columns:
      - {name: person_id, description: The person.}
      - {name: visit_id, description: 'The hospital stay, or else the ICU stay.'}
      - {name: stay_id, description: The ICU stay.}
      - {name: source_person_id, description: The source's id of the person.}
      - {name: source_stay_id, description: The source's id of the stay.}
      - {name: admitted_at, description: ICU admission.}
      - {name: discharged_at, description: ICU discharge.}
      - {name: hospital_admitted_at, description: Hospital admission.}
      - {name: hospital_discharged_at, description: Hospital discharge.}
      - {name: born_at, description: 'Birth, as far as the age tells.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: source_sex, description: Sex as the source spells it.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: died_at, description: Time of death.}
      - {name: died_on, description: 'Day of death, where the time is not known.'}
      - {name: has_died_at_discharge, description: True where the source only says that the stay ended in death.}
      - {name: reject_reason, description: Why the row goes no further; null if it does.}

  - name: source_items
    description: 'One row per table and item among the loaded rows, with its meaning.'
    columns:
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: value_count, description: How many values.}
      - {name: mapped_item, description: The item as the mapping lists it.}
      - {name: has_codes, description: Whether the mapping lists values of it.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: factor, description: From the mapping.}
      - {name: offset, description: From the mapping.}
      - {name: score, description: From the mapping.}
      - {name: rule, description: The mapping's rule.}
      - {name: is_mapped, description: Whether the item is used.}

  - name: item_meanings
    description: 'One row per mapped item, and one for each of its values that the mapping lists.'
    columns:
      - {name: meaning_id, description: Numbers the rows.}
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: code, description: 'The listed value, in lower case; null in the item''s own row.'}
      - {name: has_codes, description: Whether the mapping lists values of the item.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: rule, description: The mapping's rule.}
      - {name: score, description: From the mapping.}
      - {name: factor, description: 'From the mapping, or else 1.'}
      - {name: offset, description: 'From the mapping, or else 0.'}
      - {name: item_meaning_id, description: The item's own row.}
      - {name: kind, description: The variable's kind.}
      - {name: plausible_min, description: The variable's lowest plausible value.}
      - {name: plausible_max, description: Its highest.}

  - name: event_values
    description: What is stored of each row of `events`. Read that view instead.
    columns:
      - {name: meaning_id, description: 'Its row in `item_meanings`.'}
      - {name: source_value, description: What OMOP's source value columns show; null for the item.}
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: ended_at, description: 'The end, as the source gives it.'}
      - {name: stored_at, description: 'When the result was released, if the source says.'}
      - {name: timing, description: How to read the times; null for an instant.}
      - {name: is_laboratory, description: 'Whether it is a laboratory result, if the source says.'}
      - {name: value, description: 'The value, in the variable''s unit.'}
      - {name: source_number, description: The source's number.}
      - {name: source_text, description: The source's text.}
      - {name: source_unit, description: The source's unit.}
      - {name: group_id, description: 'Ties the rows of one blood sample, culture or infusion.'}
      - {name: route, description: The source's route.}
      - {name: weight_kg, description: The weight that the source dosed this row by.}
      - {name: reject_reason, description: Why the row goes no further; null if it does.}

  - name: events
    description: >-
      One row per value of a mapped item, converted to our unit and judged on its own.
    columns: &event_columns
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: source_value, description: What OMOP's source value columns show; by default the item.}
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: ended_at, description: The end.}
      - {name: stored_at, description: 'When the result was released, if the source says.'}
      - {name: available_at, description: When it could first be known.}
      - name: timing
        description: >-
          How to read the times: `instant` (the default), `date` (the day only), `interval` (no
          end means still running), `order`, `snapshot` (a rate that holds until the next) or
          `increment` (the amount since the previous record).
      - {name: is_laboratory, description: Whether it is a laboratory result.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: kind, description: The variable's kind.}
      - {name: rule, description: The mapping's rule.}
      - {name: value, description: 'The value, in the variable''s unit.'}
      - {name: source_number, description: The source's number.}
      - {name: source_text, description: The source's text.}
      - {name: source_unit, description: The source's unit.}
      - {name: group_id, description: 'Ties the rows of one blood sample, culture or infusion.'}
      - {name: route, description: The source's route.}
      - {name: weight_kg, description: The weight that the source dosed this row by.}
      - {name: reject_reason, description: Why the row goes no further; null if it does.}

  - name: blood_gases
    description: One row per gas result that needs an arterial sample.
    columns: *event_columns

  - name: urine_volumes
    description: 'One row per urine record, as the volume since the record before.'
    columns: *event_columns

  - name: measurements
    description: 'One row per measured value, after the rules that span several rows.'
    columns: *event_columns

  - name: drug_records
    description: 'One row per pressor or antibiotic record, as a span of time.'
    columns:
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: source_value, description: What OMOP's source value columns show; by default the item.}
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: kind, description: The variable's kind.}
      - name: timing
        description: >-
          How to read the times: `instant` (the default), `date` (the day only), `interval` (no
          end means still running), `order`, `snapshot` (a rate that holds until the next) or
          `increment` (the amount since the previous record).
      - {name: started_at, description: The start.}
      - {name: ended_at, description: The end.}
      - {name: available_at, description: When it could first be known.}
      - {name: dose, description: 'The rate or amount, in `source_unit`.'}
      - {name: source_unit, description: The source's unit.}
      - {name: weight_kg, description: The weight that the source dosed this row by.}
      - {name: route, description: The source's route.}
      - {name: route_concept_id, description: The OMOP concept of the route.}
      - {name: reject_reason, description: Why the row goes no further; null if it does.}

  - name: drug_doses
    description: 'One row per drug record that is kept, with a pressor''s rate in ug/kg/min.'
    columns:
      - {name: source_table, description: The source's table.}
      - {name: item, description: The source's item.}
      - {name: source_value, description: What OMOP's source value columns show; by default the item.}
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: kind, description: The variable's kind.}
      - name: timing
        description: >-
          How to read the times: `instant` (the default), `date` (the day only), `interval` (no
          end means still running), `order`, `snapshot` (a rate that holds until the next) or
          `increment` (the amount since the previous record).
      - {name: started_at, description: The start.}
      - {name: ended_at, description: The end.}
      - {name: available_at, description: When it could first be known.}
      - {name: dose, description: 'The rate or amount, in `source_unit`.'}
      - {name: source_unit, description: The source's unit.}
      - {name: route, description: The source's route.}
      - {name: route_concept_id, description: The OMOP concept of the route.}
      - {name: concept_id, description: The OMOP concept.}
      - {name: rate_ug_kg_min, description: Infusion rate; null if unknown or not an infusion.}

  - name: kept_stays
    description: One row per ICU stay that is kept.
    columns:
      - {name: person_id, description: The person.}
      - {name: visit_id, description: 'The hospital stay, or else the ICU stay.'}
      - {name: stay_id, description: The ICU stay.}
      - {name: source_person_id, description: The source's id of the person.}
      - {name: source_stay_id, description: The source's id of the stay.}
      - {name: admitted_at, description: ICU admission.}
      - {name: discharged_at, description: 'ICU discharge, or else the stay''s last record.'}
      - {name: holds_until_at, description: "The last moment that falls in this stay, and in no later one."}
      - {name: hospital_admitted_at, description: Hospital admission.}
      - {name: hospital_discharged_at, description: Hospital discharge.}
      - {name: born_at, description: 'Birth, as far as the age tells.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: source_sex, description: Sex as the source spells it.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: died_at, description: Time of death.}
      - {name: died_on, description: 'Day of death, where the time is not known.'}
      - {name: has_died_at_discharge, description: True where the source only says that the stay ended in death.}
      - {name: care_site_id, description: A hash of the hospital and the unit.}
