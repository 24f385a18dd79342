models:
  - name: clock
    description: One row per clock that SOFA is scored on.
    columns:
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}

  - name: clocked_value
    description: One row per clock and measured SOFA input.
    columns:
      - {name: person_id, description: The person.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: counted_at, description: 'When it starts to count, on this row''s clock.'}
      - {name: value, description: 'The value, in the variable''s unit.'}
      - {name: is_laboratory, description: Whether it is a laboratory result.}

  - name: oxygenation
    description: One row per clock and arterial PaO2 that has an FiO2.
    columns:
      - {name: person_id, description: The person.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: counted_at, description: 'When it starts to count, on this row''s clock.'}
      - {name: pao2_fio2, description: 'PaO2/FiO2, mmHg.'}
      - {name: is_ventilated, description: Whether invasive ventilation was on.}

  - name: glasgow_coma_scale
    description: One row per assessment.
    columns:
      - {name: person_id, description: The person.}
      - {name: charted_at, description: When it was charted.}
      - {name: is_intubated, description: Whether the patient was intubated.}
      - {name: gcs, description: 'The total, 3 to 15, after the `intubated_gcs` setting.'}

  - name: urine_per_day
    description: One row per urine record that closes a covered day.
    columns:
      - {name: person_id, description: The person.}
      - {name: charted_at, description: When it was charted.}
      - {name: urine_ml_day, description: 'Urine in the last 24 h, mL.'}

  - name: pressor_level
    description: >-
      One row per person, clock and moment at which a pressor starts, changes or stops.
    columns:
      - {name: person_id, description: The person.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: changed_at, description: The moment.}
      - {name: is_on_norepinephrine, description: 'Whether norepinephrine was infused, at any dose.'}
      - {name: norepinephrine_ug_kg_min, description: Its rate from then on; null if off or unknown.}
      - {name: is_on_epinephrine, description: 'Whether epinephrine was infused, at any dose.'}
      - {name: epinephrine_ug_kg_min, description: Its rate from then on; null if off or unknown.}
      - {name: is_on_dopamine, description: 'Whether dopamine was infused, at any dose.'}
      - {name: dopamine_ug_kg_min, description: Its rate from then on; null if off or unknown.}
      - {name: is_on_dobutamine, description: 'Whether dobutamine was infused, at any dose.'}
      - {name: dobutamine_ug_kg_min, description: Its rate from then on; null if off or unknown.}

  - name: pressor_hourly
    description: 'One row per stay, clock and hour since the person''s first pressor.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: is_on_norepinephrine, description: 'Whether norepinephrine was infused, at any dose.'}
      - {name: norepinephrine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_epinephrine, description: 'Whether epinephrine was infused, at any dose.'}
      - {name: epinephrine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_dopamine, description: 'Whether dopamine was infused, at any dose.'}
      - {name: dopamine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_dobutamine, description: 'Whether dobutamine was infused, at any dose.'}
      - {name: dobutamine_ug_kg_min, description: Its highest rate; null if unknown.}

  - name: sofa_finding
    description: One row per clock and finding that SOFA uses.
    columns:
      - {name: person_id, description: The person.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: finding, description: 'A variable, or `pao2_fio2`, `gcs`, `urine_ml` or `urine_ml_day`.'}
      - {name: occurred_at, description: 'When it happened, or was drawn.'}
      - {name: counted_at, description: 'When it starts to count, on this row''s clock.'}
      - {name: value, description: The finding's value.}
      - {name: is_ventilated, description: Whether invasive ventilation was on.}

  - name: sofa_hour
    description: 'One row per stay, clock and hour, with the worst findings of that hour alone.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: is_in_icu, description: False for the hours before admission.}
      - {name: pao2, description: 'Lowest PaO2, mmHg.'}
      - {name: fio2, description: 'Highest FiO2, percent.'}
      - {name: pao2_fio2, description: 'Lowest PaO2/FiO2, mmHg.'}
      - {name: platelets, description: 'Lowest count, 10^3/uL.'}
      - {name: bilirubin_total, description: 'Highest value, mg/dL.'}
      - {name: map, description: 'Lowest mean arterial pressure, mmHg.'}
      - {name: gcs, description: Lowest Glasgow coma scale.}
      - {name: creatinine, description: 'Highest value, mg/dL.'}
      - {name: urine_ml_day, description: 'Lowest urine volume per day, mL.'}
      - {name: last_pao2_fio2, description: 'The hour''s last value, to carry forward.'}
      - {name: last_platelets, description: 'The hour''s last value, to carry forward.'}
      - {name: last_bilirubin_total, description: 'The hour''s last value, to carry forward.'}
      - {name: last_map, description: 'The hour''s last value, to carry forward.'}
      - {name: last_gcs, description: 'The hour''s last value, to carry forward.'}
      - {name: last_creatinine, description: 'The hour''s last value, to carry forward.'}
      - {name: pao2_fio2_ventilated, description: Lowest PaO2/FiO2 under invasive ventilation.}
      - {name: was_last_gas_ventilated, description: Whether the hour's last gas was drawn under ventilation.}
      - {name: urine_ml, description: 'Urine charted in the hour, mL.'}
      - {name: has_unknown_urine, description: Whether a volume of the hour is unknown.}
      - {name: counted_at, description: When the hour's last finding starts to count.}
      - {name: is_on_norepinephrine, description: 'Whether norepinephrine was infused, at any dose.'}
      - {name: norepinephrine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_epinephrine, description: 'Whether epinephrine was infused, at any dose.'}
      - {name: epinephrine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_dopamine, description: 'Whether dopamine was infused, at any dose.'}
      - {name: dopamine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_dobutamine, description: 'Whether dobutamine was infused, at any dose.'}
      - {name: dobutamine_ug_kg_min, description: Its highest rate; null if unknown.}

  - name: sofa_input
    description: 'One row per stay, clock and ICU hour, with the inputs that SOFA scores.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: pao2_fio2, description: 'Lowest PaO2/FiO2, mmHg.'}
      - {name: platelets, description: 'Lowest count, 10^3/uL.'}
      - {name: bilirubin_total, description: 'Highest value, mg/dL.'}
      - {name: map, description: 'Lowest mean arterial pressure, mmHg.'}
      - {name: gcs, description: Lowest Glasgow coma scale.}
      - {name: creatinine, description: 'Highest value, mg/dL.'}
      - {name: pao2_fio2_ventilated, description: Lowest PaO2/FiO2 under invasive ventilation.}
      - {name: urine_ml_day, description: 'Lowest urine volume per day, mL.'}
      - {name: is_on_norepinephrine, description: 'Whether norepinephrine was infused, at any dose.'}
      - {name: norepinephrine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_epinephrine, description: 'Whether epinephrine was infused, at any dose.'}
      - {name: epinephrine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_dopamine, description: 'Whether dopamine was infused, at any dose.'}
      - {name: dopamine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_dobutamine, description: 'Whether dobutamine was infused, at any dose.'}
      - {name: dobutamine_ug_kg_min, description: Its highest rate; null if unknown.}

  - name: sofa_by_clock
    description: 'One row per stay, clock and ICU hour, with the six scores.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: respiration, description: 'Score from PaO2/FiO2, 0 to 4.'}
      - {name: coagulation, description: 'Score from platelets, 0 to 4.'}
      - {name: liver, description: 'Score from bilirubin, 0 to 4.'}
      - {name: cardiovascular, description: 'Score from blood pressure and pressors, 0 to 4.'}
      - {name: cns, description: 'Score from the GCS, 0 to 4.'}
      - {name: renal, description: 'Score from creatinine and urine, 0 to 4.'}
      - {name: sofa, description: The sum of the six organs.}

  - name: sofa_hourly
    description: >-
      One row per stay and ICU hour, with SOFA as labels use it. Each organ's model shows the
      inputs behind its score.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: respiration, description: 'Score from PaO2/FiO2, 0 to 4.'}
      - {name: coagulation, description: 'Score from platelets, 0 to 4.'}
      - {name: liver, description: 'Score from bilirubin, 0 to 4.'}
      - {name: cardiovascular, description: 'Score from blood pressure and pressors, 0 to 4.'}
      - {name: cns, description: 'Score from the GCS, 0 to 4.'}
      - {name: renal, description: 'Score from creatinine and urine, 0 to 4.'}
      - {name: sofa, description: The sum of the six organs.}

  - name: sofa_respiration
    description: >-
      One row per stay, clock and ICU hour, with the respiration score and the inputs behind it.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: pao2_fio2, description: 'Lowest PaO2/FiO2, mmHg.'}
      - {name: pao2_fio2_ventilated, description: Lowest PaO2/FiO2 under invasive ventilation.}
      - {name: score, description: 'The organ''s score, 0 to 4.'}

  - name: sofa_coagulation
    description: >-
      One row per stay, clock and ICU hour, with the coagulation score and the inputs behind it.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: platelets, description: 'Lowest count, 10^3/uL.'}
      - {name: score, description: 'The organ''s score, 0 to 4.'}

  - name: sofa_liver
    description: >-
      One row per stay, clock and ICU hour, with the liver score and the inputs behind it.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: bilirubin_total, description: 'Highest value, mg/dL.'}
      - {name: score, description: 'The organ''s score, 0 to 4.'}

  - name: sofa_cardiovascular
    description: >-
      One row per stay, clock and ICU hour, with the cardiovascular score and the inputs behind
      it.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: map, description: 'Lowest mean arterial pressure, mmHg.'}
      - {name: is_on_norepinephrine, description: 'Whether norepinephrine was infused, at any dose.'}
      - {name: norepinephrine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_epinephrine, description: 'Whether epinephrine was infused, at any dose.'}
      - {name: epinephrine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_dopamine, description: 'Whether dopamine was infused, at any dose.'}
      - {name: dopamine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: is_on_dobutamine, description: 'Whether dobutamine was infused, at any dose.'}
      - {name: dobutamine_ug_kg_min, description: Its highest rate; null if unknown.}
      - {name: score, description: 'The organ''s score, 0 to 4.'}

  - name: sofa_cns
    description: >-
      One row per stay, clock and ICU hour, with the central nervous score and the inputs behind
      it.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: gcs, description: Lowest Glasgow coma scale.}
      - {name: score, description: 'The organ''s score, 0 to 4.'}

  - name: sofa_renal
    description: >-
      One row per stay, clock and ICU hour, with the renal score and the inputs behind it.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: clock, description: '`event` counts a value from when it happened, `known` from when it could be known.'}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: creatinine, description: 'Highest value, mg/dL.'}
      - {name: urine_ml_day, description: 'Lowest urine volume per day, mL.'}
      - {name: score, description: 'The organ''s score, 0 to 4.'}
