unit_tests:
  - name: a_period_ends_at_an_off_statement_or_with_its_last_sign
    model: ventilation_period
    given:
      - input: ref('ventilation_state')
        format: csv
        rows: |
          person_id,occurred_at,is_ventilated,lapses_at
          1,2020-01-01 02:00,true,2020-01-01 16:00
          1,2020-01-01 08:00,false,2020-01-01 22:00
          1,2020-01-01 08:10,true,2020-01-01 22:10
          1,2020-01-01 10:00,false,2020-01-02 00:00
          1,2020-01-02 02:00,true,2020-01-02 16:00
          1,2020-01-02 15:00,true,2020-01-03 05:00
      - input: ref('icu_stay')
        format: csv
        rows: |
          person_id,discharged_at
          1,2020-01-09 00:00
    expect:
      format: csv
      rows: |
        period_number,started_at,ended_at
        1,2020-01-01 02:00,2020-01-01 10:00
        2,2020-01-02 02:00,2020-01-02 15:00

  - name: brief_excursions_are_ignored_and_breathing_trials_set_apart
    model: peep_level
    overrides:
      vars:
        peep_hold_minutes: 60
        breathing_trial_hours: 2
    given:
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,variable,occurred_at,value
          1,peep,2020-01-01 00:00,15
          1,peep,2020-01-01 01:00,10
          1,peep,2020-01-01 02:00,12
          1,peep,2020-01-01 02:30,10
          1,peep,2020-01-01 04:00,5
          1,peep,2020-01-01 06:00,10
          1,peep,2020-01-01 08:00,8
          1,peep,2020-01-01 09:00,8
          1,peep,2020-01-01 12:00,5
      - input: ref('ventilation_period')
        format: csv
        rows: |
          person_id,period_number,started_at,ended_at
          1,1,2020-01-01 01:00,2020-01-01 12:00
      - input: ref('icu_stay')
        format: csv
        rows: |
          person_id,stay_id,admitted_at,discharged_at
          1,1,2020-01-01 00:00,2020-01-09 00:00
    expect:
      format: csv
      rows: |
        started_at,peep,is_breathing_trial
        2020-01-01 01:00,10,false
        2020-01-01 04:00,5,true
        2020-01-01 06:00,10,false
        2020-01-01 08:00,8,false
        2020-01-01 12:00,5,false

  - name: a_reduction_fails_on_a_rise_a_death_or_a_reintubation
    model: peep_episode
    overrides:
      vars:
        weaning_outcome: rest_of_stay
        peep_min_fall: 1
    given:
      - input: ref('peep_level')
        format: csv
        rows: |
          stay_id,period_number,started_at,peep,is_breathing_trial
          1,1,2020-01-01 00:00,10,false
          1,1,2020-01-01 06:00,8,false
          1,1,2020-01-04 00:00,9,false
          1,1,2020-01-04 06:00,5,false
          2,1,2020-01-01 00:00,10,false
          2,1,2020-01-01 06:00,8,false
          3,1,2020-01-01 00:00,10,false
          3,1,2020-01-01 06:00,8,false
          3,1,2020-01-01 09:00,5,false
          4,1,2020-01-01 00:00,10,false
          4,1,2020-01-01 06:00,8,false
      - input: ref('icu_stay')
        format: csv
        rows: |
          person_id,stay_id,discharged_at,died_at
          1,1,2020-01-05 12:00,
          2,2,2020-01-03 00:00,2020-01-03 00:00
          3,3,2020-01-09 00:00,
          4,4,2020-01-06 00:00,2020-01-06 00:00
      - input: ref('ventilation_period')
        format: csv
        rows: |
          person_id,period_number,started_at,ended_at,is_start_stated
          1,1,2020-01-01 00:00,2020-01-05 00:00,true
          2,1,2020-01-01 00:00,2020-01-03 00:00,true
          3,1,2020-01-01 00:00,2020-01-02 00:00,true
          3,2,2020-01-03 20:00,2020-01-05 00:00,true
          4,1,2020-01-01 00:00,2020-01-05 00:00,true
    expect:
      format: csv
      rows: |
        stay_id,reduced_at,is_success,failure,failed_at
        1,2020-01-01 06:00,false,PEEP rose again,2020-01-04 00:00
        1,2020-01-04 06:00,true,,
        2,2020-01-01 06:00,false,died within 48 h,2020-01-03 00:00
        3,2020-01-01 06:00,true,,
        3,2020-01-01 09:00,false,reintubated,2020-01-03 20:00
        4,2020-01-01 06:00,false,died after ventilation,2020-01-06 00:00

  - name: a_fixed_horizon_ignores_later_events_and_censors_early_discharges
    model: peep_episode
    overrides:
      vars:
        weaning_outcome: fixed_48h
        peep_min_fall: 1
    given:
      - input: ref('peep_level')
        format: csv
        rows: |
          stay_id,period_number,started_at,peep,is_breathing_trial
          1,1,2020-01-01 00:00,10,false
          1,1,2020-01-01 06:00,8,false
          1,1,2020-01-04 00:00,9,false
          1,1,2020-01-04 06:00,5,false
          2,1,2020-01-01 00:00,10,false
          2,1,2020-01-01 06:00,8,false
          3,1,2020-01-01 00:00,10,false
          3,1,2020-01-01 06:00,8,false
          3,1,2020-01-01 09:00,5,false
          4,1,2020-01-01 00:00,10,false
          4,1,2020-01-01 06:00,8,false
      - input: ref('icu_stay')
        format: csv
        rows: |
          person_id,stay_id,discharged_at,died_at
          1,1,2020-01-05 12:00,
          2,2,2020-01-03 00:00,2020-01-03 00:00
          3,3,2020-01-09 00:00,
          4,4,2020-01-06 00:00,2020-01-06 00:00
      - input: ref('ventilation_period')
        format: csv
        rows: |
          person_id,period_number,started_at,ended_at,is_start_stated
          1,1,2020-01-01 00:00,2020-01-05 00:00,true
          2,1,2020-01-01 00:00,2020-01-03 00:00,true
          3,1,2020-01-01 00:00,2020-01-02 00:00,true
          3,2,2020-01-03 20:00,2020-01-05 00:00,true
          4,1,2020-01-01 00:00,2020-01-05 00:00,true
    expect:
      format: csv
      rows: |
        stay_id,reduced_at,is_success
        1,2020-01-01 06:00,true
        1,2020-01-04 06:00,
        2,2020-01-01 06:00,false
        3,2020-01-01 06:00,true
        3,2020-01-01 09:00,true
        4,2020-01-01 06:00,true
