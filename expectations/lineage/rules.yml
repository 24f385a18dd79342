# All that the lineage proof takes on trust. The rebuild proof (`icufed check --deep`) tests it on data.

# Where tracing stops: the row-for-row copies of the source, and the lookups.
# An id stands for the admission that began it, so a stay's facts are known to that stay's rows.
# `order` lists columns of which each is never later than the next.
roots:
  events:
    known_at: available_at
    known_at_own_time: [ended_at, stored_at]
    moments: [occurred_at, available_at, ended_at, stored_at]
    order: [[person_id, stay_id, occurred_at, available_at]]
  stays:
    known_at: stay_id
    admissions: [admitted_at, hospital_admitted_at, born_at]
    order: [[person_id, visit_id, stay_id, admitted_at, stay_id]]
    only:
      [person_id, visit_id, stay_id, source_person_id, source_stay_id, admitted_at, reject_reason,
       hospital_admitted_at, born_at, sex, source_sex, care_unit, admission_type, hospital]
    otherwise: is not known on admission, as discharge and death are not
  clock:
    known_at: clock
    origin: SOFA's clock, which must be filtered to 'known'
    only: [clock]
    otherwise: is more than the name of a clock
  item_mapping: {}

# These models say which rows exist, and may look ahead. Only their keys and times may be used.
given_rows:
  known_at: {stay_hour: ends_at, sepsis_window: predicted_at, weaning_window: predicted_at}
  only: [person_id, stay_id, ends_at, predicted_at, is_in_icu]
  otherwise: is a label or a descriptor, not a key of the given rows

# No input may descend from any column of these, nor from which rows they have.
forbidden:
  condition_occurrence: holds the supplied sepsis label
  sepsis_onset: is the sepsis label
  suspected_infection: is half of the sepsis label, and is known only up to 72 h later
  organ_dysfunction: is half of the sepsis label
  sofa_hourly: is scored by when things happened, not by when they were known
  peep_episode: is the weaning label
  death: holds deaths

# Staged events include the supplied label, so everything else must read OMOP.
readers_of_staging: [staging, omop]

# A hook could change any table after its SQL ran. These only stop the build, or set ids that no
# model reads.
harmless_hooks: '\{\{ (require_\w+|separate_equal_ids)\(\) \}\}'

# Upstream of the copies.
source:
  # Tables with a row per person, stay or concept. All others hold events.
  not_events:
    [item_mapping, patients, admissions, icustays, patient, general_table, stays, person, death,
     visit_occurrence, visit_detail, care_site, concept, concept_ancestor, cdm_source]
  # Neither an event nor what describes a stay may come from a column with a `hindsight` name.
  descriptors: [born_at, sex, source_sex, care_unit, admission_type, hospital, hospital_admitted_at]
  hindsight: '.*(disch|death|died|expire|last_careunit|outtime|lengthofstay|sepsis).*|los|dod|destination|last_hour'
  # Steps that may work across events, and the SQL with which they may.
  across_events:
    - model: source_items
      step: seen
      allows: ['count\(\*\) as value_count', 'group by source_table, item']
      reason: Lists the items, to look up what each means. No value or time passes.
    - source: physionet2019
      model: source_stays
      step: files
      allows: ['max\(iculos\) as last_hour', 'arg_min_null\((\w+), iculos\) as \1', group by patient]
      reason: A file's first row gives the demographics, and its last the discharge.
    - source: physionet2019
      model: source_events
      step: first_rows
      allows: ['min\(occurred_at\)', group by stay_id]
      reason: Marks where a file begins, which is known from its first row.

# In these models' tables, each column is never later than the next.
orders:
  - models: [drug_records, urine_volumes, ventilation_signal]
    order:
      - [available_at, occurred_at]
      - [available_datetime, observation_datetime]
      - [available_datetime, procedure_datetime, procedure_end_datetime]
    reason: Drugs, urine and ventilation are bedside records, which are known when charted.

# A step (a CTE; without `step`, the final select) whose `columns` (without, all) are known by the
# time in any of `known_at` (with none, from the start). Only the faults of the `kind` that arise in
# that very step (or in the models `also_from`) are set aside: whatever else flows into it stays.
# `rows` extends this to which rows the step has. With `joins_one_row`, its joins match one row at
# most, so they pair no row with the whole past.
exceptions:
  - models: [drug_records]
    step: sequenced
    columns: [next_at]
    known_at: [next_at]
    reason: The time of the next record is known at that time, and no sooner.
  - models: [drug_records]
    step: spans
    columns: [stopped_at]
    known_at: [stopped_at]
    reason: The end of a span is known at that end, so it serves only as the moment of a stop.
  - models: [drug_records]
    columns: [reject_reason]
    known_at: [available_at]
    reason: A span of no length ends as it is recorded.
  - models: [drug_records]
    step: routes
    rows: true
    reason: Looks up what each spelling of a route means.
  - models: [pressor_level]
    step: infusions
    columns: [person_id, clock, variable, started_at, rate]
    rows: true
    known_at: [started_at]
    reason: On the clock of inputs, an infusion starts no sooner than its record is known.
  - models: [pressor_level]
    step: infusions
    columns: [ended_at]
    known_at: [ended_at]
    reason: An infusion's record is known by its end.
  - models: [pressor_level]
    step: lasting
    columns: [person_id, clock, variable, started_at, rate]
    rows: true
    known_at: [started_at, ended_at]
    reason: That an infusion has not ended as it starts is known then, and still when it ends.
  - models: [pressor_hourly]
    step: hours
    columns: [stay_id, person_id, clock, ends_at]
    rows: true
    known_at: [ends_at]
    reason: Skips persons who never get a pressor, whom the next step would drop anyway.
  - models: [blood_gases]
    step: sites
    columns: [person_id, group_id, is_arterial, available_at]
    rows: true
    known_at: [available_at]
    reason: A sample has one site, known with its first record.
  - models: [blood_gases]
    columns: [available_at, reject_reason]
    known_at: [available_at]
    reason: A gas waits for the site of its sample.
  - models: [urine_volumes]
    step: volumes
    columns: [volume_ml]
    kind: counter
    reason: A stay's first hourly rate covers the time since admission, up to 24 h.
  - models: [urine_per_day]
    step: days
    columns: [covered_hours]
    kind: counter
    reason: A day's first volume may cover the time since admission. Over 30 h gives no figure.
  - models: [person]
    step: first_stays
    columns: [person_id, source_person_id, born_at, sex, source_sex]
    rows: true
    known_at: [person_id]
    reason: A person's facts come from their first stay.
  - models: [icu_stay]
    step: stated
    columns: [visit_detail_id, age_years]
    rows: true
    known_at: [visit_detail_id]
    reason: An age is stated on admission.
  - models: [visit_occurrence]
    step: visits
    columns: [visit_id, person_id, started_at, has_start_time, admission_type]
    rows: true
    known_at: [visit_id]
    reason: How a hospital stay began is known by its first ICU stay.
  - models: [care_site]
    step: units
    columns: [care_site_id, care_unit, hospital]
    rows: true
    reason: Lists the names of the units.
  - models: [measurement, observation, procedure_occurrence, drug_exposure]
    step: placed
    columns: [visit_detail_id, visit_occurrence_id]
    known_at: [available_at]
    also_from: [stays, kept_stays]
    joins_one_row: true
    reason: An event falls in one stay at most, and which is known with the event.
