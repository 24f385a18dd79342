unit_tests:
  - name: units_share_their_hospital_stays_timeline_and_hospital_stays_go_by_age
    model: unit_stays
    given:
      - input: source('eicu', 'patient')
        format: csv
        rows: |
          patientunitstayid,patienthealthsystemstayid,uniquepid,age,unitadmittime24,hospitaladmitoffset
          1,20,a,89,12:30:00,-1530
          2,20,a,89,11:00:00,0
          3,10,a,> 89,23:59:00,-90000
          4,30,b,,08:00:00,
    expect:
      format: csv
      rows: |
        patientunitstayid,age_years,admitted_at
        1,89,2000-01-02 12:30
        2,89,2000-01-01 11:00
        3,90,2002-01-01 23:59
        4,,2000-01-01 08:00

  - name: a_death_is_timed_by_the_discharge_that_reports_it_and_a_stay_ends_with_its_slot
    model: source_stays
    given:
      - input: ref('unit_stays')
        format: csv
        rows: |
          admitted_at,slot_ends_at,unitdischargeoffset,unitdischargestatus,hospitaldischargeoffset,hospitaldischargestatus,gender
          2000-01-01,2000-12-26,60,Expired,90,Expired,Female
          2000-01-01,2000-12-26,60,Alive,120,Expired,Unknown
          2000-01-01,2000-12-26,900000,Alive,900000,Alive,Male
    expect:
      format: csv
      rows: |
        discharged_at,died_at,sex
        2000-01-01 01:00,2000-01-01 01:00,female
        2000-01-01 01:00,2000-01-01 02:00,
        2000-12-26,,male

  - name: an_item_is_named_by_what_its_number_really_is
    model: measured_rows
    given:
      - input: ref('unit_stays')
        format: csv
        rows: |
          age_years,admissionweight
          70,
      - input: source('eicu', 'lab')
        format: csv
        rows: |
          labname,labresult,labmeasurenamesystem,labmeasurenameinterface
          magnesium,1.5,mg/dL,meq/L
          lactate,2,mmol/L,mEq/L
      - input: source('eicu', 'vitalperiodic')
        format: csv
        rows: |
          temperature
          37
          99
      - input: source('eicu', 'vitalaperiodic')
        rows: []
      - input: source('eicu', 'nursecharting')
        format: csv
        rows: |
          nursingchartcelltypevallabel,nursingchartcelltypevalname
          Best Eye Response,Value
          Glasgow coma score,Eyes
      - input: source('eicu', 'respiratorycharting')
        rows: []
      - input: source('eicu', 'intakeoutput')
        format: csv
        rows: |
          cellpath,celllabel,cellvaluenumeric
          I&O|Output (ml)|Foley,Foley,200
          I&O|Intake (ml)|Generic Intake (ml)|Foley,Foley,30
    expect:
      format: csv
      rows: |
        item,number,reject_reason
        age,70,
        magnesium (mEq/L),1.5,
        lactate,2,
        temperature,37,
        temperature_fahrenheit,99,
        Best Eye Response,,
        Eyes,,
        Foley,200,
        Foley,30,charted as intake

  - name: an_infusions_unit_is_its_last_bracket_and_a_volume_needs_a_concentration
    model: drug_rows
    given:
      - input: source('eicu', 'infusiondrug')
        format: csv
        rows: |
          drugname,drugrate,drugamount,volumeoffluid
          EPINEPHrine(Adrenalin)STD 4 mg (mcg/min),3,4,250
          Norepinephrine (ml/hr),25,4,250
          Norepinephrine (ml/hr),25,4,0
          Norepinephrine (),ERROR,,
      - input: source('eicu', 'medication')
        rows: []
    expect:
      format: csv
      rows: |
        number,unit
        3,mcg/min
        0.4,mg/hr
        25,ml/hr
        ,

  - name: an_order_falls_back_on_its_code_and_counts_only_if_it_was_meant_to_be_given
    model: drug_rows
    given:
      - input: source('eicu', 'infusiondrug')
        rows: []
      - input: source('eicu', 'medication')
        format: csv
        rows: |
          drugname,drughiclseqno,drugstopoffset,drugordercancelled,prn
          ,4042,0,No,No
          ZOSYN,8738,600,Yes,No
          FLAGYL,,600,No,Yes
    expect:
      format: csv
      rows: |
        item,end_minute,reject_reason
        HICL 4042,,
        ZOSYN,600,cancelled
        FLAGYL,600,ordered as needed

  - name: a_start_of_ventilation_counts_from_its_entry_and_zero_is_no_offset
    model: care_rows
    given:
      - input: source('eicu', 'careplangeneral')
        rows: []
      - input: source('eicu', 'treatment')
        rows: []
      - input: source('eicu', 'respiratorycare')
        format: csv
        rows: |
          respcarestatusoffset,airwaytype,ventstartoffset,ventendoffset
          400,,120,0
          -30,Oral ETT,0,0
          500,,0,0
      - input: source('eicu', 'microlab')
        rows: []
    expect:
      format: csv
      rows: |
        item,minute
        ventstartoffset,400
        airwaytype,-30

  - name: a_row_that_could_land_in_another_hospital_stay_is_rejected
    model: source_events
    given:
      - input: ref('measured_rows')
        format: csv
        rows: |
          patientunitstayid,minute
          1,-1
          1,-1000000
      - input: ref('drug_rows')
        format: csv
        rows: |
          patientunitstayid,minute,end_minute
          1,60,900000
      - input: ref('care_rows')
        rows: []
      - input: ref('unit_stays')
        format: csv
        rows: |
          patientunitstayid,admitted_at,slot_starts_at,slot_ends_at
          1,2000-01-01,1999-01-06,2000-12-26
    expect:
      format: csv
      rows: |
        occurred_at,ended_at,reject_reason
        1999-12-31 23:59,,
        1998-02-05 13:20,,about a year or more from admission
        2000-01-01 01:00,2000-12-26,
