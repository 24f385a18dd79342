models:
  - name: ventilation_period
    description: One row per period of invasive ventilation.
    columns:
      - {name: person_id, description: The person.}
      - {name: period_number, description: Counts a person's periods of ventilation from 1.}
      - {name: started_at, description: The start.}
      - {name: ended_at, description: The end.}
      - {name: is_start_stated, description: False if the period only resumes with a charted PEEP.}

  - name: peep_level
    description: One row per level of set PEEP under invasive ventilation.
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: period_number, description: Counts a person's periods of ventilation from 1.}
      - {name: started_at, description: The start.}
      - {name: peep, description: 'The level, cmH2O.'}
      - {name: is_breathing_trial, description: Whether it is part of a breathing trial.}

  - name: peep_episode
    description: 'One row per reduction of PEEP, before the completeness filter.'
    columns:
      - {name: stay_id, description: The ICU stay.}
      - {name: reduced_at, description: When the lower level began.}
      - {name: peep_before, description: 'The level before, cmH2O.'}
      - {name: peep_after, description: 'The level after, cmH2O.'}
      - {name: is_success, description: 'The outcome; null if censored under `weaning_outcome=fixed_48h`.'}
      - {name: failure, description: Why it failed.}
      - {name: failed_at, description: 'When PEEP rose, or the patient was reintubated or died.'}
