name: icufed
version: "0.1.0"
config-version: 2
profile: icufed

# Only the chosen source's staging folder is parsed. Each delivers `source_stays` and `source_events`.
model-paths:
  - "staging/{{ var('source') }}"
  - staging/shared
  - omop
  - clinical
  - features
  - quality
seed-paths: ["../omop_mappings/dictionary"]
test-paths: [data_tests]
macro-paths: [macros]

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

models:
  +materialized: table
  # The large models whose rows for one person depend on no other person. They are built in batches
  # and shards of persons: see macros/batches.sql and macros/shards.sql.
  icufed:
    # Until `event_values`, a row need not name its person. Its rows may be in any order, so each batch of
    # `measurement` may have to read them all.
    event_values: {+meta: {per_person: {most_batches: 1}}}
    measurement: {+meta: {per_person: {most_batches: 32}}}
    sofa:
      oxygenation: &per_person {+meta: {per_person: {}}}
      pressor_hourly: *per_person
      sofa_by_clock: *per_person
      sofa_hour: *per_person
      sofa_input: *per_person
      urine_per_day: *per_person
    sepsis:
      known_hour: *per_person
      rule_score: *per_person
      sepsis_history: *per_person
      sepsis_sofa: *per_person
      sepsis_vitals: *per_person
    weaning:
      weaning: {+meta: {per_person: {most_batches: 4}}}  # it has few rows, and is slow to plan
      weaning_cell: *per_person
      weaning_completeness: *per_person

vars:
  # The tasks that each source's data can support, and the settings whose default differs for it.
  sources:
    physionet2019:
      tasks: [sepsis_vitals]
      defaults: {sepsis_definition: supplied, lab_delay_hours: 0}
    mimic_iv:
      tasks: &all_tasks [sepsis_vitals, sepsis_sofa, weaning]
    eicu:
      tasks: *all_tasks
      defaults: {sepsis_definition: antibiotics_only}
    hirid:
      tasks: *all_tasks
      defaults: {sepsis_definition: antibiotics_only}
    aumc:
      tasks: *all_tasks
    omop:
      tasks: *all_tasks
    csv:
      tasks: *all_tasks

  # Every setting is also a variable of the same name. `mimic_code` is the default under
  # `sepsis_definition: mimic_code`. docs/definitions.md explains each.
  settings:
    features: {default: paper, choices: [paper, extended]}
    missingness_indicators: {default: false}
    lab_delay_hours: {default: 1.0, range: [0, 24]}
    seed: {default: 2026, range: [0, 4294967295]}
    stratify_splits: {default: false}
    first_window_hour: {default: 6, range: [1, 24]}
    windows_per_stay: {default: 0.0, range: [0, 1000]}

    # How the csv and omop sources' files were saved. These four define nothing about a study.
    date_order: {default: detect, choices: [detect, day_first, month_first]}
    decimal_mark: {default: detect, choices: [detect, ".", ","]}
    encoding: {default: utf-8, choices: [utf-8, utf-16, windows-1250, windows-1251, windows-1252]}
    time_zone: {default: as_written}

    sepsis_definition:
      default: sepsis3
      choices: [sepsis3, antibiotics_only, sofa_rise, mimic_code, supplied]
    sofa_baseline:
      default: zero
      choices:
        - zero
        - first_6h
        - first_12h
        - first_24h
        - first_6h_without_respiration
        - first_12h_without_respiration
        - first_24h_without_respiration
    intubated_gcs: {default: normal, choices: [normal, as_charted, verbal_normal]}
    sofa_carry_forward: {default: true, mimic_code: false}
    cultures: {default: blood, mimic_code: any, choices: [blood, any]}
    suspicion: {default: first, mimic_code: first_with_sofa, choices: [first, first_with_sofa]}
    suspicion_hours_before_admission: {default: 48, range: [0, 240]}
    sofa_hours_before_suspicion: {default: 12, mimic_code: 48, range: [0, 240]}
    sofa_hours_after_suspicion: {default: 12, mimic_code: 24, range: [0, 240]}

    peep_hold_minutes: {default: 60, range: [0, 1440]}
    peep_min_fall: {default: 1.0, range: [0.1, 35]}
    breathing_trial_hours: {default: 2.0, range: [0, 24]}
    weaning_outcome: {default: rest_of_stay, choices: [rest_of_stay, fixed_48h]}
    weaning_coverage: {default: covered, choices: [covered, raw]}
    weaning_min_completeness: {default: 0.3, range: [0, 1]}
    weaning_variables:
      default: >-
        heart_rate spo2 temperature sbp map dbp resp_rate fio2 peep peak_pressure plateau_pressure
        mean_airway_pressure tidal_volume resp_rate_set gcs_eye gcs_motor gcs_verbal ph pao2 paco2
        sao2 base_excess bicarbonate lactate sodium potassium chloride calcium magnesium phosphate
        glucose bun creatinine bilirubin_total albumin hemoglobin wbc platelets inr

  # The time-varying inputs of the sepsis paper's stage 1, which are PhysioNet 2019's columns.
  vital_signs: [heart_rate, spo2, temperature, sbp, map, dbp, resp_rate, etco2]
  sepsis_laboratory:
    [base_excess, bicarbonate, fio2, ph, paco2, sao2, ast, bun, alkaline_phosphatase, calcium,
     chloride, creatinine, bilirubin_direct, glucose, lactate, magnesium, phosphate, potassium,
     bilirubin_total, troponin_i, hematocrit, hemoglobin, ptt, wbc, fibrinogen, platelets]
  pressors: [norepinephrine, epinephrine, dopamine, dobutamine]
