unit_tests:
  - name: labels_use_the_last_revision_and_inputs_each_when_released
    model: clocked_value
    given:
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,variable,is_laboratory,occurred_at,available_at,value
          1,creatinine,true,2020-01-01 10:00,2020-01-01 11:00,9
          1,creatinine,true,2020-01-01 10:00,2020-01-01 15:00,0.9
      - input: ref('clock')
        format: csv
        rows: |
          clock
          event
          known
    expect:
      format: csv
      rows: |
        clock,counted_at,value
        event,2020-01-01 10:00,0.9
        known,2020-01-01 11:00,9
        known,2020-01-01 15:00,0.9

  - name: a_gas_pairs_with_its_own_fio2_or_one_charted_within_4_hours
    model: oxygenation
    given:
      - input: ref('clocked_value')
        format: csv
        rows: |
          person_id,clock,variable,is_laboratory,occurred_at,counted_at,value
          1,event,fio2,false,2020-01-01 01:00,2020-01-01 01:00,50
          1,event,fio2,true,2020-01-01 02:00,2020-01-01 02:00,80
          1,event,pao2,true,2020-01-01 02:00,2020-01-01 02:00,80
          1,event,pao2,true,2020-01-01 05:00,2020-01-01 05:00,100
          1,event,pao2,true,2020-01-01 06:00,2020-01-01 06:00,100
          1,event,fio2,false,2020-01-01 07:00,2020-01-01 07:00,30
      - input: ref('ventilation_state')
        format: csv
        rows: |
          person_id,occurred_at,is_ventilated,lapses_at
          1,2020-01-01 04:00,true,2020-01-01 18:00
    expect:
      format: csv
      rows: |
        occurred_at,pao2_fio2,is_ventilated
        2020-01-01 02:00,100,false
        2020-01-01 05:00,200,true

  - name: an_intubated_gcs_scored_normal_is_15
    model: glasgow_coma_scale
    overrides:
      vars:
        sepsis_definition: sepsis3
        intubated_gcs: normal
    given:
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,available_at,variable,value,is_intubated
          1,2020-01-01 01:00,gcs_eye,1,false
          1,2020-01-01 01:00,gcs_motor,1,false
          1,2020-01-01 01:00,gcs_verbal,1,true
      - input: ref('ventilation_state')
        rows: []
    expect:
      format: csv
      rows: |
        gcs,is_intubated
        15,true

  - name: an_intubated_gcs_scored_as_charted_is_3
    model: glasgow_coma_scale
    overrides:
      vars:
        sepsis_definition: sepsis3
        intubated_gcs: as_charted
    given:
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,available_at,variable,value,is_intubated
          1,2020-01-01 01:00,gcs_eye,1,false
          1,2020-01-01 01:00,gcs_motor,1,false
          1,2020-01-01 01:00,gcs_verbal,1,true
      - input: ref('ventilation_state')
        rows: []
    expect:
      format: csv
      rows: |
        gcs,is_intubated
        3,true

  - name: an_intubated_gcs_scored_verbal_normal_is_7
    model: glasgow_coma_scale
    overrides:
      vars:
        sepsis_definition: sepsis3
        intubated_gcs: verbal_normal
    given:
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,available_at,variable,value,is_intubated
          1,2020-01-01 01:00,gcs_eye,1,false
          1,2020-01-01 01:00,gcs_motor,1,false
          1,2020-01-01 01:00,gcs_verbal,1,true
      - input: ref('ventilation_state')
        rows: []
    expect:
      format: csv
      rows: |
        gcs,is_intubated
        7,true

  - name: a_missing_gcs_part_is_carried_for_6_hours_and_then_normal
    model: glasgow_coma_scale
    overrides:
      vars:
        sepsis_definition: sepsis3
        intubated_gcs: normal
    given:
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,available_at,variable,value,is_intubated
          1,2020-01-01 01:00,gcs_motor,2,false
          1,2020-01-01 05:00,gcs_eye,3,false
          1,2020-01-01 09:00,gcs_eye,3,false
          1,2020-01-01 20:00,gcs_total,6,false
      - input: ref('ventilation_state')
        format: csv
        rows: |
          person_id,occurred_at,is_ventilated
          1,2020-01-01 19:00,true
    expect:
      format: csv
      rows: |
        charted_at,gcs
        2020-01-01 01:00,11
        2020-01-01 05:00,10
        2020-01-01 09:00,14
        2020-01-01 20:00,15

  - name: urine_scores_once_a_day_is_covered_and_not_while_a_volume_is_unknown
    model: urine_per_day
    overrides:
      vars:
        sepsis_definition: sepsis3
    given:
      - input: ref('measured_value')
        format: csv
        rows: |
          person_id,variable,available_at,value
          1,urine_output,2020-01-01 03:00,120
          1,urine_output,2020-01-01 12:00,100
          1,urine_output,2020-01-02 00:00,80
          1,urine_output,2020-01-02 03:00,60
          1,urine_output,2020-01-02 05:00,
      - input: ref('icu_stay')
        format: csv
        rows: |
          person_id,stay_id,admitted_at
          1,1,2020-01-01 00:00
    expect:
      format: csv
      rows: |
        charted_at,urine_ml_day
        2020-01-02 00:00,300
        2020-01-02 03:00,240

  - name: parallel_infusions_add_up_and_a_bolus_is_none
    model: pressor_level
    given:
      - input: ref('drug_span')
        format: csv
        rows: |
          person_id,kind,variable,is_order,started_at,ended_at,rate_ug_kg_min
          1,pressor,dopamine,false,2020-01-01 01:00,2020-01-01 03:00,4
          1,pressor,dopamine,false,2020-01-01 02:00,2020-01-01 04:00,3
          1,pressor,dopamine,false,2020-01-01 05:00,2020-01-01 05:00,
          1,pressor,dopamine,false,2020-01-01 06:00,,
      - input: ref('clock')
        format: csv
        rows: |
          clock
          event
    expect:
      format: csv
      rows: |
        changed_at,is_on_dopamine,dopamine_ug_kg_min
        2020-01-01 01:00,true,4
        2020-01-01 02:00,true,7
        2020-01-01 03:00,true,3
        2020-01-01 04:00,false,
        2020-01-01 06:00,true,

  - name: an_hour_takes_its_highest_rate
    model: pressor_hourly
    overrides:
      vars:
        sepsis_definition: sepsis3
    given:
      - input: ref('pressor_level')
        format: csv
        rows: |
          person_id,clock,changed_at,dopamine_ug_kg_min
          1,event,2020-01-01 01:10,9
          1,event,2020-01-01 01:30,4
          1,event,2020-01-01 03:00,
      - input: ref('stay_hour')
        format: csv
        rows: |
          person_id,stay_id,ends_at
          1,1,2020-01-01 02:00
          1,1,2020-01-01 03:00
          1,1,2020-01-01 04:00
    expect:
      format: csv
      rows: |
        ends_at,dopamine_ug_kg_min
        2020-01-01 02:00,9
        2020-01-01 03:00,4
        2020-01-01 04:00,

  - name: mimic_code_takes_the_rate_as_the_hour_ends
    model: pressor_hourly
    overrides:
      vars:
        sepsis_definition: mimic_code
    given:
      - input: ref('pressor_level')
        format: csv
        rows: |
          person_id,clock,changed_at,dopamine_ug_kg_min
          1,event,2020-01-01 01:10,9
          1,event,2020-01-01 01:30,4
          1,event,2020-01-01 03:00,
      - input: ref('stay_hour')
        format: csv
        rows: |
          person_id,stay_id,ends_at
          1,1,2020-01-01 02:00
          1,1,2020-01-01 03:00
          1,1,2020-01-01 04:00
    expect:
      format: csv
      rows: |
        ends_at,dopamine_ug_kg_min
        2020-01-01 02:00,4
        2020-01-01 03:00,4
        2020-01-01 04:00,

  - name: after_24_hours_the_last_value_is_carried_but_a_stopped_drug_is_not
    model: sofa_input
    overrides:
      vars:
        sofa_carry_forward: true
    given:
      - input: ref('sofa_hour')
        format: csv
        rows: |
          stay_id,clock,ends_at,is_in_icu,platelets,last_platelets,is_on_dopamine
          1,event,2020-01-01 00:00,false,40,60,true
          1,event,2020-01-01 01:00,false,,,
          1,event,2020-01-01 02:00,false,,,
          1,event,2020-01-01 03:00,false,,,
          1,event,2020-01-01 04:00,false,,,
          1,event,2020-01-01 05:00,false,,,
          1,event,2020-01-01 06:00,false,,,
          1,event,2020-01-01 07:00,false,,,
          1,event,2020-01-01 08:00,false,,,
          1,event,2020-01-01 09:00,false,,,
          1,event,2020-01-01 10:00,false,,,
          1,event,2020-01-01 11:00,false,,,
          1,event,2020-01-01 12:00,false,,,
          1,event,2020-01-01 13:00,false,,,
          1,event,2020-01-01 14:00,false,,,
          1,event,2020-01-01 15:00,false,,,
          1,event,2020-01-01 16:00,false,,,
          1,event,2020-01-01 17:00,false,,,
          1,event,2020-01-01 18:00,false,,,
          1,event,2020-01-01 19:00,false,,,
          1,event,2020-01-01 20:00,false,,,
          1,event,2020-01-01 21:00,false,,,
          1,event,2020-01-01 22:00,false,,,
          1,event,2020-01-01 23:00,true,,,
          1,event,2020-01-02 00:00,true,,,
    expect:
      format: csv
      rows: |
        ends_at,platelets,is_on_dopamine
        2020-01-01 23:00,40,true
        2020-01-02 00:00,60,false

  - name: respiration_follows_the_sofa_table
    model: sofa_respiration
    given:
      - input: ref('sofa_input')
        format: csv
        rows: |
          stay_id,pao2_fio2,pao2_fio2_ventilated
          1,400,
          2,399,
          3,300,
          4,90,
          5,200,200
          6,199,199
          7,100,100
          8,99,99
          9,,
    expect:
      format: csv
      rows: |
        stay_id,score
        1,0
        2,1
        3,1
        4,2
        5,2
        6,3
        7,3
        8,4
        9,0

  - name: coagulation_follows_the_sofa_table
    model: sofa_coagulation
    given:
      - input: ref('sofa_input')
        format: csv
        rows: |
          stay_id,platelets
          1,150
          2,149
          3,100
          4,99
          5,50
          6,49
          7,20
          8,19
    expect:
      format: csv
      rows: |
        stay_id,score
        1,0
        2,1
        3,1
        4,2
        5,2
        6,3
        7,3
        8,4

  - name: liver_follows_the_sofa_table
    model: sofa_liver
    given:
      - input: ref('sofa_input')
        format: csv
        rows: |
          stay_id,bilirubin_total
          1,1.1
          2,1.2
          3,1.9
          4,2
          5,5.9
          6,6
          7,11.9
          8,12
    expect:
      format: csv
      rows: |
        stay_id,score
        1,0
        2,1
        3,1
        4,2
        5,2
        6,3
        7,3
        8,4

  - name: cns_follows_the_sofa_table
    model: sofa_cns
    given:
      - input: ref('sofa_input')
        format: csv
        rows: |
          stay_id,gcs
          1,15
          2,14
          3,13
          4,12
          5,10
          6,9
          7,6
          8,5
    expect:
      format: csv
      rows: |
        stay_id,score
        1,0
        2,1
        3,1
        4,2
        5,2
        6,3
        7,3
        8,4

  - name: renal_follows_the_sofa_table
    model: sofa_renal
    given:
      - input: ref('sofa_input')
        format: csv
        rows: |
          stay_id,creatinine,urine_ml_day
          1,1.1,500
          2,1.2,
          3,2,
          4,3.5,
          5,5,
          6,1,499
          7,1,200
          8,1,199
    expect:
      format: csv
      rows: |
        stay_id,score
        1,0
        2,1
        3,2
        4,3
        5,4
        6,3
        7,3
        8,4

  - name: cardiovascular_follows_the_sofa_table
    model: sofa_cardiovascular
    given:
      - input: ref('sofa_input')
        format: csv
        rows: |
          stay_id,map,is_on_dobutamine,is_on_dopamine,dopamine_ug_kg_min,is_on_epinephrine,epinephrine_ug_kg_min,is_on_norepinephrine,norepinephrine_ug_kg_min
          1,70,,,,,,,
          2,69,,,,,,,
          3,80,true,,,,,,
          4,80,,true,5,,,,
          5,80,,true,15,,,,
          6,80,,true,16,,,,
          7,80,,,,true,,,
          8,80,,,,true,0.11,,
          9,80,,,,,,true,0.1
          10,80,,,,,,true,0.14
    expect:
      format: csv
      rows: |
        stay_id,score
        1,0
        2,1
        3,2
        4,2
        5,3
        6,4
        7,3
        8,4
        9,3
        10,4
