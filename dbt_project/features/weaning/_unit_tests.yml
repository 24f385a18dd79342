unit_tests:
  - name: inputs_come_from_the_24_hours_strictly_before_the_reduction
    model: weaning_cell
    overrides:
      vars:
        weaning_variables: peep lactate heart_rate
    given:
      - input: ref('weaning_window')
        format: csv
        rows: |
          person_id,stay_id,predicted_at
          1,1,2020-01-02 10:30
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,variable,occurred_at,available_at,value
          1,peep,2020-01-01 10:29,2020-01-01 10:29,14
          1,peep,2020-01-01 10:30,2020-01-01 10:30,12
          1,peep,2020-01-02 09:30,2020-01-02 09:30,10
          1,peep,2020-01-02 10:30,2020-01-02 10:30,8
    expect:
      format: csv
      rows: |
        lag,value
        23,12
        0,10

  - name: a_value_covers_the_hours_until_the_next_is_due
    description: Lactate covers 11 cells, PEEP 6 and heart rate 1, of 72.
    model: weaning_completeness
    overrides:
      vars:
        weaning_variables: peep lactate heart_rate
        weaning_coverage: covered
        weaning_min_completeness: 0.3
    given:
      - input: ref('weaning_window')
        format: csv
        rows: |
          stay_id,predicted_at
          1,2020-01-02 00:00
      - input: ref('weaning_cell')
        format: csv
        rows: |
          stay_id,predicted_at,variable,lag
          1,2020-01-02 00:00,lactate,10
          1,2020-01-02 00:00,peep,9
          1,2020-01-02 00:00,peep,7
          1,2020-01-02 00:00,heart_rate,3
      - input: ref('variables')
        format: csv
        rows: |
          variable,kind
          peep,ventilator
          lactate,laboratory
          heart_rate,vital
    expect:
      format: csv
      rows: |
        completeness,is_complete_enough
        0.25,false
