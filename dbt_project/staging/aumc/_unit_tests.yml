unit_tests:
  - name: a_readmission_counts_from_the_first_admission_and_an_age_band_has_a_stand_in
    model: source_stays
    given:
      - input: source('aumc', 'admissions')
        format: csv
        rows: |
          admittedat,agegroup,destination,dateofdeath
          0,60-69,15,8640000000
          8640000000,,Overleden,
      - input: source('mapping', 'item_mapping')
        format: csv
        rows: |
          value,variable,score
          60-69,age,64
          60-69,weight,65
    expect:
      format: csv
      rows: |
        admitted_at,born_at,has_died_at_discharge,died_on
        2000-01-01,1936-01-01,false,2000-04-10
        2000-04-10,,true,

  - name: a_tag_is_a_sign_or_a_limit_and_only_a_later_update_is_a_release_time
    model: source_events
    given:
      - input: source('aumc', 'admissions')
        rows: []
      - input: source('aumc', 'numericitems')
        format: csv
        rows: |
          tag,value,measuredat,updatedat,islabresult
          -,4,0,0,true
          <,2,0,60000,true
          NUL,80,0,,false
      - input: source('aumc', 'listitems')
        rows: []
      - input: source('aumc', 'freetextitems')
        rows: []
      - input: source('aumc', 'drugitems')
        rows: []
      - input: source('aumc', 'processitems')
        rows: []
      - input: source('aumc', 'procedureorderitems')
        rows: []
    expect:
      format: csv
      rows: |
        number,text,stored_at,group_id
        -4,,,0
        2,<2.0,2000-01-01 00:01,0
        80,,,

  - name: a_site_that_says_arterial_anywhere_is_arterial_and_an_empty_one_says_nothing
    model: source_events
    given:
      - input: source('aumc', 'admissions')
        rows: []
      - input: source('aumc', 'numericitems')
        rows: []
      - input: source('aumc', 'listitems')
        rows: []
      - input: source('aumc', 'freetextitems')
        format: csv
        rows: |
          value,measuredat
          Art. lijn,1
          VEN.,2
          ,3
      - input: source('aumc', 'drugitems')
        rows: []
      - input: source('aumc', 'processitems')
        rows: []
      - input: source('aumc', 'procedureorderitems')
        rows: []
    expect:
      format: csv
      rows: |
        text,group_id,reject_reason
        ART.,1,
        VEN.,2,
        ,3,no value

  - name: a_drugs_unit_is_put_together_from_three_columns
    model: source_events
    given:
      - input: source('aumc', 'admissions')
        rows: []
      - input: source('aumc', 'numericitems')
        rows: []
      - input: source('aumc', 'listitems')
        rows: []
      - input: source('aumc', 'freetextitems')
        rows: []
      - input: source('aumc', 'drugitems')
        format: csv
        rows: |
          doseunit,doserateperkg,doserateunit,iscontinuous
          mg,false,uur,true
          µg,true,min,true
          Âµg,false,min,true
          mg,false,,false
      - input: source('aumc', 'processitems')
        rows: []
      - input: source('aumc', 'procedureorderitems')
        rows: []
    expect:
      format: csv
      rows: |
        unit,timing
        mg/h,interval
        µg/kg/min,interval
        µg/min,interval
        mg,
