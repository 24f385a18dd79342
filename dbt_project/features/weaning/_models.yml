models:
  - name: weaning_window
    description: 'One row per reduction of PEEP with a known outcome, with its label and split.'
    columns:
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: predicted_at, description: When the prediction is made.}
      - {name: split, description: '`train`, `validation` or `test`. A person is in one.'}
      - {name: is_eligible, description: Whether the row counts for training and discrimination.}
      - {name: label, description: 1 if the reduction succeeded.}
      - {name: hours_since_admission, description: For controls and subgroups. Never an input.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: age_years, description: Age at ICU admission.}

  - name: weaning_cell
    description: 'One row per episode, variable and hour that has a value.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: predicted_at, description: When the prediction is made.}
      - {name: variable, description: 'Its name in `variables`.'}
      - {name: lag, description: Whole hours before the prediction; 0 is the latest.}
      - {name: value, description: The last value that became known in the hour.}
      - {name: known_at, description: When the newest of these values became known.}

  - name: weaning_completeness
    description: One row per episode.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: predicted_at, description: When the prediction is made.}
      - {name: completeness, description: The share of cells that a value covers.}
      - {name: is_complete_enough, description: 'Whether it reaches `weaning_min_completeness`.'}

  - name: weaning
    description: >-
      The weaning task, written to Parquet. One row per episode that is complete enough.
    config:
      meta:
        generated_columns:
          'x_(.+)_lag(\d+)': 'The last \1 that became known in the hour that ends \2 h before the prediction.'
          'x_(.+)_last': 'The last \1 known within 24 h.'
          'x_(.+)_age_hours': 'Hours since \1 was last known, up to 23.'
          'x_(.+)_(mean|min|max|count)_(\d+)h': 'The \2 of the hourly values of \1 over \3 h.'
          'x_(.+)_trend_24h': 'The last \1 less its mean over 24 h.'
    columns:
      - {name: person_id, description: The person.}
      - {name: stay_id, description: The ICU stay.}
      - {name: predicted_at, description: When the prediction is made.}
      - {name: split, description: '`train`, `validation` or `test`. A person is in one.'}
      - {name: is_eligible, description: Whether the row counts for training and discrimination.}
      - {name: label, description: 1 if the reduction succeeded.}
      - {name: hours_since_admission, description: For controls and subgroups. Never an input.}
      - {name: care_unit, description: The unit at admission.}
      - {name: admission_type, description: The source's admission type.}
      - {name: hospital, description: 'The hospital, in sources that have several.'}
      - {name: sex, description: '`male`, `female` or null.'}
      - {name: age_years, description: Age at ICU admission.}
      - {name: known_at, description: When the newest of these values became known.}
