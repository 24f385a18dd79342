unit_tests:
  - name: boluses_diluents_and_undated_cultures_are_told_apart
    model: source_events
    given:
      - input: source('mimic_iv', 'chartevents')
        rows: []
      - input: source('mimic_iv', 'labevents')
        rows: []
      - input: source('mimic_iv', 'outputevents')
        rows: []
      - input: source('mimic_iv', 'procedureevents')
        rows: []
      - input: source('mimic_iv', 'inputevents')
        format: csv
        rows: |
          starttime,endtime,rate
          2020-01-01 01:00,2020-01-01 01:01,
          2020-01-01 02:00,2020-01-01 03:00,0.1
      - input: source('mimic_iv', 'prescriptions')
        format: csv
        rows: |
          starttime,drug_type
          2020-01-01 04:00,BASE
      - input: source('mimic_iv', 'microbiologyevents')
        format: csv
        rows: |
          chartdate,charttime
          2020-01-02 00:00,
          2020-01-02 00:00,2020-01-02 05:00
    expect:
      format: csv
      rows: |
        occurred_at,timing,reject_reason
        2020-01-01 01:00,,
        2020-01-01 02:00,interval,
        2020-01-01 04:00,order,diluent
        2020-01-02 00:00,date,
        2020-01-02 05:00,,
