unit_tests:
  - name: a_gap_of_over_24_hours_starts_a_new_course
    model: antibiotic_course
    given:
      - input: ref('antibiotic_dose')
        format: csv
        rows: |
          person_id,started_at,ended_at
          1,2020-01-01 00:00,2020-01-03 00:00
          1,2020-01-01 05:00,2020-01-01 05:00
          1,2020-01-04 00:00,2020-01-04 00:00
          1,2020-01-05 01:00,2020-01-05 01:00
    expect:
      format: csv
      rows: |
        started_at,ended_at
        2020-01-01 00:00,2020-01-04 00:00
        2020-01-05 01:00,2020-01-05 01:00

  - name: a_culture_pairs_with_an_antibiotic_24_hours_before_to_72_after
    model: suspected_infection
    overrides:
      vars:
        sepsis_definition: sepsis3
        suspicion_hours_before_admission: 48
    given:
      - input: ref('icu_stay')
        format: csv
        rows: |
          person_id,stay_id,admitted_at,discharged_at
          1,1,2020-01-04 00:00,2020-01-20 00:00
          2,2,2020-01-04 00:00,2020-01-20 00:00
          3,3,2020-01-04 00:00,2020-01-20 00:00
          4,4,2020-01-04 00:00,2020-01-20 00:00
          5,5,2020-01-04 00:00,2020-01-20 00:00
      - input: ref('antibiotic_course')
        rows: []
      - input: ref('antibiotic_dose')
        format: csv
        rows: |
          person_id,started_at
          1,2020-01-05 00:00
          2,2020-01-04 23:00
          3,2020-01-09 00:00
          4,2020-01-09 01:00
          5,2020-01-02 01:00
      - input: ref('culture')
        format: csv
        rows: |
          person_id,taken_at,taken_by_at
          1,2020-01-06 00:00,2020-01-06 00:00
          2,2020-01-06 00:00,2020-01-06 00:00
          3,2020-01-06 00:00,2020-01-06 00:00
          4,2020-01-06 00:00,2020-01-06 00:00
          5,2020-01-01 23:00,2020-01-01 23:00
    expect:
      format: csv
      rows: |
        stay_id,suspected_at
        1,2020-01-05 00:00
        3,2020-01-06 00:00

  - name: without_cultures_a_course_must_last_72_hours_or_until_discharge
    model: suspected_infection
    overrides:
      vars:
        sepsis_definition: antibiotics_only
        suspicion_hours_before_admission: 48
    given:
      - input: ref('icu_stay')
        format: csv
        rows: |
          person_id,stay_id,admitted_at,discharged_at
          1,1,2020-01-04 00:00,2020-01-20 00:00
          2,2,2020-01-04 00:00,2020-01-20 00:00
          3,3,2020-01-04 00:00,2020-01-20 00:00
      - input: ref('antibiotic_dose')
        rows: []
      - input: ref('culture')
        rows: []
      - input: ref('antibiotic_course')
        format: csv
        rows: |
          person_id,started_at,ended_at
          1,2020-01-05 00:00,2020-01-08 00:00
          2,2020-01-05 00:00,2020-01-07 23:00
          3,2020-01-18 00:00,2020-01-19 12:00
    expect:
      format: csv
      rows: |
        stay_id,suspected_at
        1,2020-01-05 00:00
        3,2020-01-18 00:00

  - name: the_baseline_can_be_the_early_minimum_without_respiration
    model: organ_dysfunction
    overrides:
      vars:
        sepsis_definition: sepsis3
        sofa_baseline: first_6h_without_respiration
    given:
      - input: ref('sofa_hourly')
        format: csv
        rows: |
          stay_id,ends_at,sofa,respiration
          1,2020-01-01 01:00,3,0
          1,2020-01-01 02:00,3,2
          1,2020-01-01 03:00,5,2
    expect:
      format: csv
      rows: |
        sofa,baseline
        3,1
        3,1
        5,1

  - name: the_sofa_only_proxy_measures_from_the_recent_minimum
    model: organ_dysfunction
    overrides:
      vars:
        sepsis_definition: sofa_rise
    given:
      - input: ref('sofa_hourly')
        format: csv
        rows: |
          stay_id,ends_at,sofa,respiration
          1,2020-01-01 01:00,3,0
          1,2020-01-01 02:00,2,2
          1,2020-01-01 03:00,5,2
    expect:
      format: csv
      rows: |
        sofa,baseline
        3,3
        2,2
        5,2

  - name: onset_is_the_first_failing_hour_around_the_first_suspicion
    description: Stay 2 fails only around its second suspicion. Stay 3 arrives septic.
    model: sepsis_onset
    overrides:
      vars:
        sepsis_definition: sepsis3
        sofa_hours_before_suspicion: 12
        sofa_hours_after_suspicion: 12
        suspicion: first
    given:
      - input: ref('icu_stay')
        format: csv
        rows: |
          stay_id,admitted_at,observed_from_at
          1,2020-01-03 00:00,2020-01-03 00:00
          2,2020-01-03 00:00,2020-01-03 00:00
          3,2020-01-03 00:00,2020-01-03 00:00
      - input: ref('condition_occurrence')
        rows: []
      - input: ref('organ_dysfunction')
        format: csv
        rows: |
          stay_id,ends_at,is_first_hour,sofa,baseline
          1,2020-01-03 07:00,false,1,0
          1,2020-01-03 08:00,false,2,0
          1,2020-01-03 09:00,false,3,0
          2,2020-01-09 00:00,false,4,0
          3,2020-01-03 01:00,true,2,0
      - input: ref('suspected_infection')
        format: csv
        rows: |
          stay_id,suspected_at
          1,2020-01-03 12:00
          2,2020-01-03 00:00
          2,2020-01-08 20:00
          3,2020-01-01 12:00
    expect:
      format: csv
      rows: |
        stay_id,suspected_at,onset_at,is_prevalent
        1,2020-01-03 12:00,2020-01-03 08:00,false
        3,2020-01-01 12:00,2020-01-03 01:00,true

  - name: a_later_suspicion_can_count_and_is_then_named
    model: sepsis_onset
    overrides:
      vars:
        sepsis_definition: sepsis3
        sofa_hours_before_suspicion: 12
        sofa_hours_after_suspicion: 12
        suspicion: first_with_sofa
    given:
      - input: ref('icu_stay')
        format: csv
        rows: |
          stay_id,admitted_at,observed_from_at
          1,2020-01-03 00:00,2020-01-03 00:00
          2,2020-01-03 00:00,2020-01-03 00:00
          3,2020-01-03 00:00,2020-01-03 00:00
      - input: ref('condition_occurrence')
        rows: []
      - input: ref('organ_dysfunction')
        format: csv
        rows: |
          stay_id,ends_at,is_first_hour,sofa,baseline
          1,2020-01-03 07:00,false,1,0
          1,2020-01-03 08:00,false,2,0
          1,2020-01-03 09:00,false,3,0
          2,2020-01-09 00:00,false,4,0
          3,2020-01-03 01:00,true,2,0
      - input: ref('suspected_infection')
        format: csv
        rows: |
          stay_id,suspected_at
          1,2020-01-03 12:00
          2,2020-01-03 00:00
          2,2020-01-08 20:00
          3,2020-01-01 12:00
    expect:
      format: csv
      rows: |
        stay_id,suspected_at,onset_at
        1,2020-01-03 12:00,2020-01-03 08:00
        2,2020-01-08 20:00,2020-01-09 00:00
        3,2020-01-01 12:00,2020-01-03 01:00
