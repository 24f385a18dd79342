unit_tests:
  - name: an_end_or_a_unit_tells_an_infusion_from_a_dose
    model: source_events
    given:
      - input: source('mapping', 'item_mapping')
        rows: []
      - input: source('csv', 'events')
        rows: []
      - input: source('csv', 'drugs')
        format: csv
        rows: |
          item,ended_at,is_end_a_day,rate,unit
          with an end,2020-01-01 03:00,false,0.1,mcg/kg/min
          with a last day,2020-01-01 00:00,true,0.1,mcg/kg/min
          a rate alone,,,2,mg/h
          an amount,,,2,g
          no dose,,,,
    expect:
      format: csv
      rows: |
        item,timing,reject_reason
        with an end,interval,
        with a last day,interval,no time of day
        a rate alone,snapshot,
        an amount,,
        no dose,,

  - name: only_a_culture_is_kept_without_its_time_of_day
    model: source_events
    given:
      - input: source('mapping', 'item_mapping')
        rows:
          - {item: BC, variable: blood_culture}
          - {item: Lactate, variable: lactate}
      - input: source('csv', 'drugs')
        rows: []
      - input: source('csv', 'events')
        format: csv
        rows: |
          item,is_a_day,stored_at,is_storage_a_day
          bc,true,,
          Lactate,true,,
          Lactate,false,2020-01-01 00:00,true
    expect:
      format: csv
      rows: |
        item,timing,stored_at,reject_reason
        bc,date,,
        Lactate,date,,no time of day
        Lactate,,2020-01-02 00:00,

  - name: a_death_without_a_time_keeps_only_its_day
    model: source_stays
    given:
      - input: source('csv', 'stays')
        format: csv
        rows: |
          sex,died_at,is_death_a_day
          F,2020-01-02 00:00,true
          Male,2020-01-02 05:00,false
          unknown,,
    expect:
      format: csv
      rows: |
        sex,died_at,died_on
        female,,2020-01-02
        male,2020-01-02 05:00,2020-01-02
        ,,
