unit_tests:
  - name: each_filled_cell_is_a_value_at_its_iculos_hour
    model: source_events
    given:
      - input: source('physionet2019', 'psv')
        format: csv
        rows: |
          patient,iculos,hr,sepsislabel,age,gender,unit2
          1,3,,0,50,0,1
          1,4,80,0,50,0,1
          1,5,,1,50,0,1
    expect:
      format: csv
      rows: |
        item,occurred_at,number
        first_row,2000-01-01 02:00,
        hr,2000-01-01 04:00,80
        sepsislabel,2000-01-01 05:00,1

  - name: a_file_is_a_stay_that_ends_with_its_last_row
    model: source_stays
    given:
      - input: source('physionet2019', 'psv')
        format: csv
        rows: |
          patient,iculos,hr,sepsislabel,age,gender,unit2
          1,3,,0,50,0,1
          1,4,80,0,50,0,1
          1,5,,1,50,0,1
    expect:
      format: csv
      rows: |
        source_stay_id,discharged_at,sex,care_unit
        1,2000-01-01 05:00,female,SICU
