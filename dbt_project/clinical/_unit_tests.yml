unit_tests:
  - name: hours_run_from_a_day_before_the_first_to_the_one_that_holds_discharge
    model: stay_hour
    given:
      - input: ref('icu_stay')
        format: csv
        rows: |
          stay_id,admitted_at,discharged_at
          1,2020-01-02 10:59,2020-01-02 11:01
          2,2020-01-02 10:30,2020-01-02 10:30
    expect:
      format: sql
      rows: |
        select 1 as stay_id, null as person_id, ends_at, ends_at >= '2020-01-02 11:00' as is_in_icu
        from generate_series(timestamp '2020-01-01 12:00', timestamp '2020-01-02 12:00', interval 1 hour) as hours (ends_at)

  - name: peep_sustains_ventilation_but_cannot_start_it
    model: ventilation_state
    given:
      - input: ref('ventilation_signal')
        format: csv
        rows: |
          person_id,occurred_at,signal
          1,2020-01-01 01:00,peep
          1,2020-01-01 02:00,on
          1,2020-01-01 03:00,peep
          1,2020-01-01 04:00,on
          1,2020-01-01 04:00,off
          1,2020-01-01 05:00,span starts
          1,2020-01-01 06:00,off
          1,2020-01-01 07:00,span ends
    expect:
      format: csv
      rows: |
        occurred_at,is_ventilated,lapses_at
        2020-01-01 01:00,false,2020-01-01 15:00
        2020-01-01 02:00,true,2020-01-01 16:00
        2020-01-01 03:00,true,2020-01-01 17:00
        2020-01-01 04:00,false,2020-01-01 18:00
        2020-01-01 05:00,true,
        2020-01-01 06:00,true,
        2020-01-01 07:00,false,2020-01-01 21:00
