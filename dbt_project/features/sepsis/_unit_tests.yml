unit_tests:
  - name: windows_start_at_the_sixth_hour_and_are_eligible_before_onset
    model: sepsis_window
    overrides:
      vars:
        first_window_hour: 6
        windows_per_stay: 0
    given:
      - input: ref('icu_stay')
        format: csv
        rows: |
          person_id,stay_id,admitted_at,observed_from_at,discharged_at
          1,1,2020-01-01 00:00,2020-01-01 00:00,2020-01-01 19:30
      - input: ref('sepsis_onset')
        format: csv
        rows: |
          stay_id,onset_at
          1,2020-01-01 19:00
      - input: ref('stay_hour')
        format: csv
        rows: |
          stay_id,ends_at
          1,2020-01-01 05:00
          1,2020-01-01 06:00
          1,2020-01-01 07:00
          1,2020-01-01 12:00
          1,2020-01-01 13:00
          1,2020-01-01 16:00
          1,2020-01-01 19:00
          1,2020-01-01 20:00
    expect:
      format: csv
      rows: |
        predicted_at,is_eligible,label_3h,label_6h,label_12h
        2020-01-01 06:00,true,0,0,0
        2020-01-01 07:00,true,0,0,1
        2020-01-01 12:00,true,0,0,1
        2020-01-01 13:00,true,0,1,1
        2020-01-01 16:00,true,1,1,1
        2020-01-01 19:00,false,0,0,0

  - name: a_value_belongs_to_the_hour_in_which_it_became_known
    model: known_hour
    given:
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,variable,occurred_at,available_at,value
          1,creatinine,2020-01-01 10:00,2020-01-01 11:30,2
          1,heart_rate,2020-01-01 10:20,2020-01-01 10:20,99
          1,heart_rate,2020-01-01 11:00,2020-01-01 11:00,80
    expect:
      format: csv
      rows: |
        ends_at,creatinine,heart_rate
        2020-01-01 11:00,,80
        2020-01-01 12:00,2,

  - name: qsofa_and_news_use_the_last_known_values
    model: rule_score
    given:
      - input: ref('stay_hour')
        format: csv
        rows: |
          person_id,stay_id,ends_at,is_in_icu
          1,1,2020-01-01 01:00,true
          1,1,2020-01-01 02:00,true
      - input: ref('known_hour')
        format: csv
        rows: |
          person_id,ends_at,resp_rate,sbp,heart_rate,spo2,temperature,fio2
          1,2020-01-01 01:00,22,100,70,97,37,
          1,2020-01-01 02:00,,130,131,92,38.5,40
      - input: ref('sofa_hour')
        format: csv
        rows: |
          stay_id,clock,ends_at,last_gcs
          1,known,2020-01-01 02:00,14
      - input: ref('sofa_by_clock')
        rows: []
    expect:
      format: csv
      rows: |
        ends_at,rule_qsofa,rule_news
        2020-01-01 01:00,2,4
        2020-01-01 02:00,2,13
