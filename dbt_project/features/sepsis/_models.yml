models:
  - name: sepsis_window
    description: 'One row per stay and hour of prediction, with its labels and split.'
    columns:
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: predicted_at, description: When the prediction is made.}
      - {name: split, description: '`train`, `validation` or `test`. A person is in one.'}
      - {name: is_eligible, description: Whether the row counts for training and discrimination.}
      - {name: label_3h, description: '1 if onset is after `predicted_at` and at most 3 h later.'}
      - {name: label_6h, description: '1 if onset is after `predicted_at` and at most 6 h later.'}
      - {name: label_12h, description: '1 if onset is after `predicted_at` and at most 12 h later.'}
      - {name: onset_at, description: Onset of sepsis.}
      - {name: hours_since_admission, description: For controls and subgroups. Never an input.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: age_years, description: Age at ICU admission.}

  - name: known_hour
    description: One row per person and hour in which any stage 1 variable became known.
    config:
      meta:
        generated_columns:
          '(.+)': 'The last \1 that became known in the hour.'
    columns:
      - {name: person_id, description: The person.}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: known_at, description: When the newest of these values became known.}

  - name: stay_input
    description: 'One row per stay, with the inputs that do not change.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: age_years, description: Age at ICU admission.}
      - {name: is_male, description: '1 for male, 0 for female.'}
      - {name: is_medical_icu, description: 1 in a medical ICU; null if the unit is unknown.}
      - {name: is_surgical_icu, description: 1 in a surgical ICU; null if the unit is unknown.}
      - {name: hospital_admission_hours, description: Hours from ICU admission back to hospital admission; 0 or negative.}

  - name: sepsis_history
    description: 'One row per stay and ICU hour, with the `extended` inputs.'
    config:
      meta:
        generated_columns: &history_columns
          'x_(.+)_last': 'The last \1 known within 24 h.'
          'x_(.+)_age_hours': 'Hours since \1 was last known, up to 23.'
          'x_lab_values_max_24h': The most laboratory and FiO2 values that became known in one of the last 24 hours.
          'x_(.+)_frequency_24h': 'The count of \1 over 24 h, for each hour with a heart rate.'
          'x_(.+)_(mean|min|max|count)_(\d+)h': 'The \2 of the hourly values of \1 over \3 h.'
          'x_(.+)_trend_24h': 'The last \1 less its mean over 24 h.'
          'x_lab_values_(\d+)h': 'How many hourly laboratory and FiO2 values became known in \1 h.'
          'x_lab_hours_(\d+)h': 'In how many of the last \1 hours a laboratory or FiO2 value became known.'
          'x_shock_index': The last heart rate over the last systolic pressure.
          'x_pulse_pressure': The last systolic pressure less the last diastolic.
          'x_spo2_to_fio2': 'The last SpO2 in percent, over the last FiO2 as a fraction.'
          'x_(.+)_to_(.+)': 'The last \1 over the last \2.'
          'x_sirs': 'How many of the four SIRS criteria the last values meet. A missing value meets none.'
          'x_news': '`rule_score.rule_news`.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}

  - name: rule_score
    description: 'One row per stay and ICU hour, with the scores that models are compared with.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: ends_at, description: End of the clock hour. An hour is open at its start and closed at its end.}
      - {name: rule_sofa, description: SOFA as it could be known then. Null where the source lacks its inputs.}
      - {name: rule_qsofa, description: 'qSOFA, 0 to 3.'}
      - {name: rule_news, description: 'NEWS, 0 to 20.'}

  - name: sepsis_vitals
    description: >-
      The sepsis paper's stage 1, written to Parquet. One row per stay and hour of prediction.
    config:
      meta:
        generated_columns:
          'x_(age_years|is_male|is_medical_icu|is_surgical_icu|hospital_admission_hours)_lag\d': '`stay_input.\1`, the same in all six hours.'
          'x_(.+)_lag(\d+)': 'The last \1 that became known in the hour that ends \2 h before the prediction.'
          <<: *history_columns
    columns:
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: predicted_at, description: When the prediction is made.}
      - {name: split, description: '`train`, `validation` or `test`. A person is in one.'}
      - {name: is_eligible, description: Whether the row counts for training and discrimination.}
      - {name: label_3h, description: '1 if onset is after `predicted_at` and at most 3 h later.'}
      - {name: label_6h, description: '1 if onset is after `predicted_at` and at most 6 h later.'}
      - {name: label_12h, description: '1 if onset is after `predicted_at` and at most 12 h later.'}
      - {name: onset_at, description: Onset of sepsis.}
      - {name: hours_since_admission, description: For controls and subgroups. Never an input.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: age_years, description: Age at ICU admission.}
      - {name: rule_sofa, description: SOFA as it could be known then. Null where the source lacks its inputs.}
      - {name: rule_qsofa, description: 'qSOFA, 0 to 3.'}
      - {name: rule_news, description: 'NEWS, 0 to 20.'}
      - {name: known_at, description: When the newest of these values became known.}

  - name: sepsis_sofa
    description: >-
      The sepsis paper's stage 2, written to Parquet. One row per stay and hour of prediction.
    config:
      meta:
        generated_columns:
          'x_(.+)_is_missing': '1 if `x_\1` is null.'
          <<: *history_columns
    columns:
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: predicted_at, description: When the prediction is made.}
      - {name: split, description: '`train`, `validation` or `test`. A person is in one.'}
      - {name: is_eligible, description: Whether the row counts for training and discrimination.}
      - {name: label_3h, description: '1 if onset is after `predicted_at` and at most 3 h later.'}
      - {name: label_6h, description: '1 if onset is after `predicted_at` and at most 6 h later.'}
      - {name: label_12h, description: '1 if onset is after `predicted_at` and at most 12 h later.'}
      - {name: onset_at, description: Onset of sepsis.}
      - {name: hours_since_admission, description: For controls and subgroups. Never an input.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: age_years, description: Age at ICU admission.}
      - {name: rule_sofa, description: SOFA as it could be known then. Null where the source lacks its inputs.}
      - {name: rule_qsofa, description: 'qSOFA, 0 to 3.'}
      - {name: rule_news, description: 'NEWS, 0 to 20.'}
      - {name: known_at, description: When the newest of these values became known.}
      - {name: x_pao2, description: 'Lowest PaO2, mmHg, over 6 h.'}
      - {name: x_fio2, description: 'Highest FiO2, percent, over 6 h.'}
      - {name: x_platelets, description: 'Lowest platelet count, 10^3/uL, over 6 h.'}
      - {name: x_bilirubin_total, description: 'Highest bilirubin, mg/dL, over 6 h.'}
      - {name: x_map, description: 'Lowest mean arterial pressure, mmHg, over 6 h.'}
      - {name: x_gcs, description: 'Lowest Glasgow coma scale, over 6 h.'}
      - {name: x_creatinine, description: 'Highest creatinine, mg/dL, over 6 h.'}
      - {name: x_urine_ml_kg_h, description: 'Urine over 6 h, per hour and per kg of the last known weight.'}
      - name: x_norepinephrine
        description: >-
          Highest rate over 6 h in ug/kg/min: 0 without the drug, null at an unknown dose.
      - name: x_epinephrine
        description: >-
          Highest rate over 6 h in ug/kg/min: 0 without the drug, null at an unknown dose.
      - {name: x_dopamine, description: 'Highest rate over 6 h in ug/kg/min: 0 without the drug, null at an unknown dose.'}
      - name: x_dobutamine
        description: >-
          Highest rate over 6 h in ug/kg/min: 0 without the drug, null at an unknown dose.
