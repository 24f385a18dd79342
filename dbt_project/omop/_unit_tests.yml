unit_tests:
  - name: a_time_of_death_wins_over_a_day
    model: death
    given:
      - input: ref('kept_stays')
        format: csv
        rows: |
          person_id,discharged_at,died_at,died_on,has_died_at_discharge
          1,2020-01-01 05:00,,2020-01-09,
          1,2020-01-09 05:00,2020-01-09 04:00,2020-01-09,
          2,2020-01-01 05:00,,,true
          3,2020-01-01 05:00,,2020-01-07,
          4,2020-01-01 05:00,,,false
      - input: ref('concept_roles')
        rows: []
    expect:
      format: csv
      rows: |
        person_id,death_date,death_datetime
        1,2020-01-09,2020-01-09 04:00
        2,2020-01-01,2020-01-01 05:00
        3,2020-01-07,

  - name: a_hospital_stay_holds_its_icu_stays
    model: visit_occurrence
    given:
      - input: ref('kept_stays')
        format: csv
        rows: |
          visit_id,stay_id,hospital_admitted_at,admitted_at,discharged_at,hospital_discharged_at
          1,1,2020-01-01 06:00,2020-01-01 05:00,2020-01-02 00:00,2020-01-03 00:00
          1,2,2020-01-01 06:00,2020-01-02 09:00,2020-01-03 04:00,2020-01-03 00:00
      - input: ref('concept_roles')
        rows: []
    expect:
      format: csv
      rows: |
        visit_occurrence_id,visit_start_datetime,visit_end_datetime
        1,2020-01-01 05:00,2020-01-03 04:00

  - name: the_first_positive_label_is_the_onset
    model: condition_occurrence
    given:
      - input: ref('events')
        format: csv
        rows: |
          person_id,stay_id,kind,variable,occurred_at
          1,1,condition,sepsis,2020-01-01 09:00
          1,1,condition,sepsis,2020-01-01 08:00
      - input: ref('variables')
        format: csv
        rows: |
          variable
          sepsis
      - input: ref('kept_stays')
        format: csv
        rows: |
          person_id,stay_id,admitted_at
          1,1,2020-01-01 00:00
      - input: ref('concept_roles')
        rows: []
    expect:
      format: csv
      rows: |
        visit_detail_id,condition_start_datetime
        1,2020-01-01 08:00
