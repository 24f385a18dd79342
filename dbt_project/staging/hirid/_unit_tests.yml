unit_tests:
  - name: an_admission_is_its_own_person_and_has_no_discharge_time
    model: source_stays
    given:
      - input: source('hirid', 'general_table')
        format: csv
        rows: |
          patientid,sex,discharge_status
          1,F,dead
          2,M,alive
          3,,
    expect:
      format: csv
      rows: |
        source_person_id,discharged_at,sex,has_died_at_discharge
        1,,female,true
        2,,male,false
        3,,,

  - name: status_bits_reject_an_observation_or_make_it_a_limit
    model: source_events
    given:
      - input: source('hirid', 'observation_tables')
        format: csv
        rows: |
          status,value
          8,1
          10,2
          40,3
          72,4
          136,5
      - input: source('hirid', 'pharma_records')
        rows: []
    expect:
      format: csv
      rows: |
        number,text,reject_reason
        1,,
        2,,invalidated
        3,,notified but not measured
        4,>4.0,
        5,<5.0,

  - name: status_bits_tell_an_infusion_from_a_single_dose
    model: source_events
    given:
      - input: source('hirid', 'observation_tables')
        rows: []
      - input: source('hirid', 'pharma_records')
        format: csv
        rows: |
          recordstatus,givendose
          524,0
          8,1
          776,2
          780,3
          782,4
          544,5
    expect:
      format: csv
      rows: |
        number,timing,reject_reason
        0,increment,
        1,increment,
        2,increment,
        3,,
        4,,invalidated
        5,increment,notified but not given
