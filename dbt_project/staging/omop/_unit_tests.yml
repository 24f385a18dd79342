unit_tests:
  - name: a_value_is_converted_or_rejected_and_never_misread
    model: cdm_finding
    given:
      - input: ref('concept_roles')
        rows: []
      - input: source('mapping', 'item_mapping')
        format: csv
        rows: |
          source_table,item,variable,factor
          measurement,crea,creatinine,
          measurement,local,creatinine,0.01
          measurement,pulse,heart_rate,
      - input: ref('variables')
        format: csv
        rows: |
          variable,kind,unit
          creatinine,laboratory,mg/dL
          heart_rate,vital,/min
      - input: ref('cdm_unit')
        format: csv
        rows: |
          variable,unit_concept_id,spelling,factor,offset
          creatinine,1,mg/dl,1,0
          creatinine,2,umol/l,0.5,0
      - input: ref('cdm_record')
        format: csv
        rows: |
          source_table,item,occurred_at,number,unit_concept_id,unit
          measurement,crea,2020-01-01,1,1,µmol/L
          measurement,crea,2020-01-01,100,2,
          measurement,crea,2020-01-01,200,,µmol/L
          measurement,crea,2020-01-01,3,3,
          measurement,crea,2020-01-01,4,,mg/L
          measurement,crea,2020-01-01,5,,
          measurement,local,2020-01-01,6,2,
          measurement,pulse,2020-01-01,70,,bpm
          measurement,pulse,,80,,
    expect:
      format: csv
      rows: |
        number,reject_reason
        1,
        50,
        100,
        3,no conversion from unit concept 3
        4,no conversion from the unit mg/L
        5,no unit
        6,
        70,
        80,no time of day

  - name: a_quantity_is_spread_over_its_span_unless_it_is_a_rate
    model: cdm_drug
    given:
      - input: ref('concept_roles')
        rows: []
      - input: ref('routes')
        rows: []
      - input: source('mapping', 'item_mapping')
        rows: []
      - input: source('omop', 'concept_ancestor')
        rows: []
      - input: ref('cdm_record')
        format: csv
        rows: |
          source_table,occurred_at,ended_at,number,unit,rate_ug_kg_min,is_ours
          drug_exposure,2020-01-01 01:00,2020-01-01 03:00,6,mg,,false
          drug_exposure,2020-01-01 01:00,2020-01-01 03:00,7,mg/h,,false
          drug_exposure,2020-01-01 01:00,2020-01-01 03:00,6,mg,0.2,false
          drug_exposure,2020-01-01 01:00,2020-01-01 01:00,8,mg,,false
          drug_exposure,2020-01-01 01:00,,9,mg/h,,false
          drug_exposure,2020-01-01 01:00,,,,0.3,true
    expect:
      format: csv
      rows: |
        timing,number,unit
        interval,0.05,mg/min
        interval,7,mg/h
        interval,0.2,ug/kg/min
        ,8,mg
        snapshot,9,mg/h
        interval,0.3,ug/kg/min

  - name: icu_stays_come_from_visits_where_no_visit_detail_is_one
    model: source_stays
    given:
      - input: ref('concept_roles')
        rows: []
      - input: ref('cdm_origin')
        rows: [{is_ours: false}]
      - input: source('mapping', 'item_mapping')
        rows: [{item: "1", variable: icu_stay}]
      - input: source('omop', 'visit_detail')
        rows: [{visit_detail_id: 30, visit_detail_concept_id: 2}]
      - input: source('omop', 'visit_occurrence')
        format: csv
        rows: |
          visit_occurrence_id,visit_concept_id,visit_source_concept_id,visit_end_date
          10,1,,2020-01-02
          11,2,1,
          12,2,,
      - input: source('omop', 'person')
        rows: []
      - input: source('omop', 'care_site')
        rows: []
      - input: source('omop', 'death')
        rows: []
    expect:
      format: csv
      rows: |
        source_stay_id,discharged_at
        10,2020-01-02 23:59:59
        11,
