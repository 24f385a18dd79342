unit_tests:
  - name: a_stay_keeps_a_numeric_id_and_is_rejected_if_its_times_are_unusable
    model: stays
    given:
      - input: ref('source_stays')
        format: csv
        rows: |
          source_person_id,source_stay_id,admitted_at,discharged_at
          7,70,2020-01-01 08:00,2020-01-02 08:00
          7,71,2020-01-03 08:00,2020-01-02 08:00
          8,80,,2020-01-02 08:00
    expect:
      format: csv
      rows: |
        person_id,stay_id,visit_id,reject_reason
        7,70,70,
        7,71,71,discharged before admission
        8,80,80,no admission time

  - name: antibiotics_are_read_from_drug_names
    model: source_items
    given:
      - input: ref('source_events')
        format: csv
        rows: |
          source_table,item
          orders,Zosyn 4.5 g
          orders,Vancomycin trough
          orders,Vancomycíne
          orders,Aspirin
          chart,HR
          chart,Alarm
      - input: source('mapping', 'item_mapping')
        format: csv
        rows: |
          source_table,item,variable
          orders,*,antibiotic
          chart,hr,heart_rate
      - input: ref('antibiotic_names')
        format: csv
        rows: |
          name_pattern,variable
          zosyn,tazobactam
          zosyn,piperacillin
          vancomyci,vancomycin
      - input: ref('antibiotic_exclusions')
        format: csv
        rows: |
          name_pattern
          trough
    expect:
      format: csv
      rows: |
        item,variable,is_mapped
        Zosyn 4.5 g,piperacillin,true
        Vancomycin trough,,false
        Vancomycíne,vancomycin,true
        Aspirin,,false
        HR,heart_rate,true
        Alarm,,false

  - name: a_coded_value_keeps_what_it_does_not_change_of_its_item
    model: item_meanings
    given:
      - input: ref('source_items')
        format: csv
        rows: |
          source_table,item,mapped_item,variable,factor,has_codes,is_mapped
          t,V,v,gcs_verbal,2,true,true
          t,c,c,creatinine,,false,true
          t,x,*,,,false,false
      - input: source('mapping', 'item_mapping')
        format: csv
        rows: |
          source_table,item,value,score,rule
          t,V,Tube,1,intubated
          t,c,,,
      - input: ref('variables')
        format: csv
        rows: |
          variable,kind
          creatinine,laboratory
          gcs_verbal,score
    expect:
      format: csv
      rows: |
        meaning_id,item_meaning_id,item,code,kind,factor,score,rule
        1,1,V,,score,2,,
        2,1,V,tube,score,2,1,intubated
        3,3,c,,laboratory,1,,

  - name: fio2_is_read_as_a_fraction_or_a_percentage
    model: event_values
    given:
      - input: ref('source_events')
        format: csv
        rows: |
          source_table,item,stay_id,occurred_at,number
          t,o2,1,2020-01-01 08:00,0.4
          t,o2,1,2020-01-01 08:00,40
          t,o2,1,2020-01-01 08:00,4
          t,o2,1,2020-01-01 08:00,140
      - input: ref('item_meanings')
        format: csv
        rows: |
          meaning_id,source_table,item,variable,kind,factor,offset,plausible_min,plausible_max
          1,t,o2,fio2,ventilator,1,0,21,100
      - input: ref('stays')
        format: csv
        rows: |
          stay_id,person_id
          1,1
    expect:
      format: csv
      rows: |
        source_number,value,reject_reason
        0.4,40,
        40,40,
        4,4,implausible value
        140,140,implausible value

  - name: values_are_converted_decoded_and_read_from_text
    model: event_values
    given:
      - input: ref('source_events')
        format: csv
        rows: |
          source_table,item,stay_id,occurred_at,number,text
          t,f,1,2020-01-01 08:00,98.6,
          t,v,1,2020-01-01 08:00,,TUBE
          t,c,1,2020-01-01 08:00,,<0.1
          t,c,1,2020-01-01 08:00,,lost
          t,c,2,2020-01-01 08:00,1,
      - input: ref('item_meanings')
        format: csv
        rows: |
          meaning_id,item_meaning_id,source_table,item,code,has_codes,variable,kind,score,factor,offset,plausible_min,plausible_max
          1,1,t,c,,false,creatinine,laboratory,,1,0,0.05,30
          2,2,t,f,,false,temperature,vital,,0.5555555556,-17.7777777778,25,45
          3,3,t,v,,true,gcs_verbal,score,,1,0,1,5
          4,3,t,v,tube,true,gcs_verbal,score,1,1,0,1,5
      - input: ref('stays')
        format: csv
        rows: |
          stay_id,person_id
          1,1
    expect:
      format: csv
      rows: |
        meaning_id,value,reject_reason
        2,37,
        4,1,
        1,0.1,
        1,,no number
        1,1,no ICU stay

  - name: a_result_is_known_when_stored_and_a_bedside_value_when_charted
    model: events
    overrides:
      vars:
        lab_delay_hours: 1
    given:
      - input: ref('event_values')
        format: csv
        rows: |
          meaning_id,occurred_at,stored_at,value
          1,2020-01-01 10:00,2020-01-01 11:30,1
          1,2020-01-01 10:00,2020-01-01 09:00,2
          1,2020-01-01 10:00,,3
          2,2020-01-01 10:00,2020-01-01 12:00,37
      - input: ref('item_meanings')
        format: csv
        rows: |
          meaning_id,kind
          1,laboratory
          2,vital
    expect:
      format: csv
      rows: |
        value,available_at
        1,2020-01-01 11:30
        2,2020-01-01 10:00
        3,2020-01-01 11:00
        37,2020-01-01 10:00

  - name: a_gas_counts_once_its_sample_is_known_to_be_arterial
    model: blood_gases
    given:
      - input: ref('events')
        format: csv
        rows: |
          person_id,group_id,variable,rule,value,available_at
          1,a,blood_gas_site,,1,2020-01-01 09:00
          1,a,pao2,arterial_only,90,2020-01-01 08:00
          1,b,blood_gas_site,,0,2020-01-01 08:00
          1,b,pao2,arterial_unless_stated,40,2020-01-01 08:00
          1,c,pao2,arterial_only,50,2020-01-01 08:00
          1,d,pao2,arterial_unless_stated,60,2020-01-01 08:00
    expect:
      format: csv
      rows: |
        value,available_at,reject_reason
        90,2020-01-01 09:00,
        40,2020-01-01 08:00,not arterial
        50,2020-01-01 08:00,not arterial
        60,2020-01-01 08:00,

  - name: irrigant_is_subtracted_and_a_deficit_is_unknown
    model: urine_volumes
    given:
      - input: ref('events')
        format: csv
        rows: |
          person_id,stay_id,kind,variable,occurred_at,rule,value
          1,1,urine,urine_output,2020-01-01 08:00,irrigant,-3000
          1,1,urine,urine_output,2020-01-01 08:00,irrigant,3200
          1,1,urine,urine_output,2020-01-01 09:00,irrigant,-2000
          1,1,urine,urine_output,2020-01-01 09:00,irrigant,1500
      - input: ref('stays')
        format: csv
        rows: |
          stay_id,admitted_at
          1,2020-01-01 00:00
      - input: ref('variables')
        format: csv
        rows: |
          variable,plausible_min,plausible_max
          urine_output,0,5000
    expect:
      format: csv
      rows: |
        occurred_at,value,reject_reason
        2020-01-01 08:00,200,
        2020-01-01 08:00,200,merged with a record of the same time
        2020-01-01 09:00,,
        2020-01-01 09:00,,merged with a record of the same time

  - name: an_hourly_urine_rate_covers_the_time_since_the_last_record
    model: urine_volumes
    given:
      - input: ref('events')
        format: csv
        rows: |
          person_id,stay_id,kind,variable,occurred_at,rule,value
          1,1,urine,urine_output,2020-01-01 02:00,hourly_rate,50
          1,1,urine,urine_output,2020-01-01 05:00,hourly_rate,10
      - input: ref('stays')
        format: csv
        rows: |
          stay_id,admitted_at
          1,2020-01-01 00:00
      - input: ref('variables')
        format: csv
        rows: |
          variable,plausible_min,plausible_max
          urine_output,0,5000
    expect:
      format: csv
      rows: |
        occurred_at,value
        2020-01-01 02:00,100
        2020-01-01 05:00,30

  - name: snapshots_and_increments_become_spans
    model: drug_records
    given:
      - input: ref('events')
        format: csv
        rows: |
          person_id,kind,variable,timing,occurred_at,value,route
          1,pressor,dopamine,snapshot,2020-01-01 01:00,5,
          1,pressor,dopamine,snapshot,2020-01-01 02:00,6,
          2,pressor,dopamine,increment,2020-01-01 01:00,0,
          2,pressor,dopamine,increment,2020-01-01 03:00,900,
          3,antibiotic,vancomycin,instant,2020-01-01 01:00,,Oral rinse
      - input: ref('routes')
        format: csv
        rows: |
          route,is_systemic,name_pattern
          oral,true,oral
          topical,false,rinse
    expect:
      format: csv
      rows: |
        dose,started_at,ended_at,reject_reason
        5,2020-01-01 01:00,2020-01-01 02:00,
        6,2020-01-01 02:00,2020-01-01 06:00,
        0,2020-01-01 01:00,2020-01-01 01:00,nothing given
        900,2020-01-01 01:00,2020-01-01 03:00,
        ,2020-01-01 01:00,2020-01-01 01:00,not a systemic route

  - name: a_rate_uses_only_a_weight_known_by_then
    model: drug_doses
    given:
      - input: ref('drug_records')
        format: csv
        rows: |
          person_id,variable,timing,available_at,dose,source_unit
          1,norepinephrine,interval,2020-01-01 01:00,0.0002,mg/kg/min
          1,norepinephrine,interval,2020-01-01 01:00,6,mcg/min
          1,norepinephrine,interval,2020-01-01 03:00,7,mcg/min
          1,norepinephrine,interval,2020-01-01 03:00,12,
      - input: ref('events')
        format: csv
        rows: |
          person_id,variable,available_at,value
          1,weight,2020-01-01 02:00,50
      - input: ref('variables')
        format: csv
        rows: |
          variable,plausible_min,plausible_max
          weight,20,400
          norepinephrine,0,5
      - input: ref('dose_units')
        format: csv
        rows: |
          unit,micrograms,minutes,is_per_kg
          mg/kg/min,1000,1,true
          ug/min,1,1,false
    expect:
      format: csv
      rows: |
        dose,rate_ug_kg_min
        0.0002,0.2
        6,
        7,0.14
        12,

  - name: a_stay_with_no_discharge_ends_with_its_last_record
    model: kept_stays
    given:
      - input: ref('stays')
        format: csv
        rows: |
          stay_id,admitted_at,discharged_at
          1,2020-01-01 00:00,
          2,2020-01-01 00:00,2020-01-01 05:00
      - input: ref('events')
        format: csv
        rows: |
          stay_id,occurred_at
          1,2020-01-01 03:00
          1,2020-01-01 09:00
          2,2020-01-01 09:00
    expect:
      format: csv
      rows: |
        stay_id,discharged_at
        1,2020-01-01 09:00
        2,2020-01-01 05:00

  - name: of_overlapping_stays_the_later_one_holds_an_event
    model: kept_stays
    given:
      - input: ref('stays')
        format: csv
        rows: |
          person_id,stay_id,admitted_at,discharged_at
          1,1,2020-01-01 00:00,2020-01-01 09:00
          1,2,2020-01-01 05:00,2020-01-01 07:00
          2,3,2020-01-01 01:00,2020-01-01 08:00
      - input: ref('events')
        rows: []
    expect:
      format: csv
      rows: |
        stay_id,holds_until_at
        1,2020-01-01 04:59:59.999999
        2,2020-01-01 07:00
        3,2020-01-01 08:00
