models:
  - name: icu_stay
    description: One row per ICU stay.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: person_id, description: The person.}
      - {name: source_stay_id, description: The source's id of the stay.}
      - {name: admitted_at, description: ICU admission.}
      - {name: discharged_at, description: ICU discharge.}
      - {name: observed_from_at, description: 'When records begin: admission, unless the source says later.'}
      - {name: hospital_admitted_at, description: Hospital admission.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: age_years, description: Age at ICU admission.}
      - {name: died_at, description: 'The person''s death, during or after the stay.'}

  - name: stay_hour
    description: >-
      One row per stay and clock hour, from 23 hours before the first until the one that holds
      discharge.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: person_id, description: The person.}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: is_in_icu, description: False for the hours before admission.}

  - name: measured_value
    description: 'One row per OMOP measurement, under its variable''s name.'
    columns:
      - {name: person_id, description: The person.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: available_at, description: When it could first be known.}
      - {name: value, description: 'The value, in the variable''s unit.'}
      - {name: is_laboratory, description: Whether it is a laboratory result.}
      - {name: is_intubated, description: 'Whether this verbal GCS stands for "intubated".'}
      - {name: source_value, description: What OMOP's source value columns show; by default the item.}

  - name: drug_span
    description: 'One row per OMOP drug exposure, under its variable''s name.'
    columns:
      - {name: person_id, description: The person.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: kind, description: The variable's kind.}
      - {name: started_at, description: The start.}
      - {name: ended_at, description: The end; null while it still runs.}
      - {name: available_at, description: When it could first be known.}
      - {name: rate_ug_kg_min, description: Infusion rate; null if unknown or not an infusion.}
      - {name: is_order, description: 'Whether it was only ordered, as far as the source tells.'}

  - name: ventilation_signal
    description: One row per record that bears on invasive ventilation.
    columns:
      - {name: person_id, description: The person.}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: signal, description: '`on`, `off`, `span starts`, `span ends` or `peep`.'}

  - name: ventilation_state
    description: >-
      One row per person and moment with such a record, giving the state from then on.
    columns:
      - {name: person_id, description: The person.}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: is_statement, description: False if only a PEEP was charted.}
      - {name: is_ventilated, description: Whether invasive ventilation was on.}
      - {name: lapses_at, description: When the state stops holding without a further record.}
