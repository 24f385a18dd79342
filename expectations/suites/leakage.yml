# docs/leakage.md says how to write a gate. Without `expect`, its `violations` must all be 0.

- name: persons_in_one_split
  severity: error
  reason: A person on both sides of a split lets a model recognise them instead of predicting.
  tasks: &all_tasks [sepsis_vitals, sepsis_sofa, weaning]
  query: |
    select 'person_id in more than one split' as subject, count(*) as violations
    from (select person_id from features group by person_id having count(distinct split) > 1)

- name: rows_are_identified
  severity: error
  reason: Splits keep persons apart only if each row has one split, and its stay's own person.
  tasks: *all_tasks
  query: |
    unpivot (
        select
            count(*) filter (split is null or split not in ('train', 'validation', 'test'))
                as "split not train, validation or test",
            count(*) filter (stays.person_id is null or stays.person_id is distinct from features.person_id)
                as "person_id not that of the stay",
            count(*) filter (predicted_at is null) as "predicted_at missing",
            count(*) - count(distinct (features.stay_id, predicted_at)) as "stay_id and predicted_at repeated"
        from features
        left join clinical.icu_stay as stays on features.stay_id = stays.stay_id
    ) on columns(*) into name subject value violations

- name: no_duplicated_patients
  severity: blocks training
  reason: >-
    The same measurements under two ids put one patient in two splits. The build goes on, so that
    replicated data can be timed.
  tasks: *all_tasks
  query: |
    select 'stays repeated under another person_id in another split' as subject, count(*) as violations
    from (
        select signature
        from signatures
        -- Stays with fewer values than this can be alike by chance.
        where distinct_values >= 50
        group by signature
        having count(distinct split) > 1 and count(distinct person_id) > 1
    )

- name: no_duplicates_within_a_split
  severity: warning
  reason: A patient under two ids counts twice, and cross-validation may put them in two folds.
  tasks: *all_tasks
  query: |
    select 'stays repeated under another person_id' as subject, count(*) as violations
    from (
        select signature
        from signatures
        where distinct_values >= 50
        group by signature, split
        having count(distinct person_id) > 1
    )

- name: hours_are_a_plain_grid
  severity: error
  reason: The proofs take clinical.stay_hour as given, so it may tell nothing but each stay's hours.
  query: |
    unpivot (
        with stays as (
            select
                min(ends_at) - date_trunc('hour', min(admitted_at)) as starts_after,
                count(*) <> date_diff('hour', min(ends_at), max(ends_at)) + 1 as has_gap,
                bool_or(is_in_icu is distinct from (ends_at > admitted_at)) as is_misplaced
            from clinical.stay_hour
            inner join clinical.icu_stay using (stay_id)
            group by stay_id
        )
        select
            greatest(count(distinct starts_after) - 1, 0) as "other first hours",
            count(*) filter (has_gap) as "stays with missing or repeated hours",
            count(*) filter (is_misplaced) as "stays with a wrong is_in_icu"
        from stays
    ) on columns(*) into name subject value violations

- name: no_eligible_window_after_onset
  severity: error
  reason: A window at or after onset describes sepsis, and does not predict it.
  tasks: &sepsis [sepsis_vitals, sepsis_sofa]
  query: |
    select 'is_eligible' as subject, count(*) as violations
    from features
    left join clinical.sepsis_onset as onsets on features.stay_id = onsets.stay_id
    where is_eligible and predicted_at >= least(features.onset_at, onsets.onset_at)

- name: labels_match_onset
  severity: error
  reason: A label is 1 when the onset in clinical.sepsis_onset is within its horizon, and only then.
  tasks: *sepsis
  query: |
    unpivot (
        with windows as (
            select features.*, onsets.onset_at as true_onset_at, epoch(true_onset_at - predicted_at) / 3600 as hours
            from features
            left join clinical.sepsis_onset as onsets on features.stay_id = onsets.stay_id
        )
        select
            count(*) filter (onset_at is distinct from true_onset_at) as onset_at,
            count(*) filter (is_eligible is distinct from coalesce(hours > 0, true)) as is_eligible,
            count(*) filter (label_3h is distinct from if(hours > 0 and hours <= 3, 1, 0)) as label_3h,
            count(*) filter (label_6h is distinct from if(hours > 0 and hours <= 6, 1, 0)) as label_6h,
            count(*) filter (label_12h is distinct from if(hours > 0 and hours <= 12, 1, 0)) as label_12h
        from windows
    ) on columns(*) into name subject value violations

- name: labels_match_episodes
  severity: error
  reason: Each row is a reduction in clinical.peep_episode, with its outcome as the label.
  tasks: [weaning]
  query: |
    select 'label' as subject, count(*) as violations
    from features
    left join clinical.peep_episode as reductions
        on features.stay_id = reductions.stay_id and features.predicted_at = reductions.reduced_at
    where label is null or label is distinct from cast(is_success as integer)

- name: inputs_known_in_time
  severity: error
  reason: No input may become known after its prediction, nor, for weaning, with the reduction itself.
  tasks: *all_tasks
  query: |
    select 'known_at' as subject, count(*) as violations
    from features
    where known_at > predicted_at or (known_at = predicted_at and getvariable('task') = 'weaning')

- name: results_wait_for_storage
  severity: error
  reason: A laboratory result is known when it is stored, or else after the laboratory's delay.
  query: |
    select 'staging.events.available_at' as subject, count(*) as violations
    from staging.events
    where available_at < known_at(occurred_at, stored_at, is_laboratory)

- name: no_forbidden_input
  severity: error
  reason: Labels, outcomes, identifiers and the time since admission are never inputs.
  tasks: *all_tasks
  query: select input as subject, input from inputs
  expect: expect_column_values_to_not_match_regex_list
  kwargs:
    column: input
    regex_list:
      - (?i)_(?:iculos|icu_los|los|length_of_stay|(?:hours?|time|days?)_(?:since_admission|in_icu))(?:_|\d|$)
      - (?i)_(?:sepsis|septic|sepsislabel|label|onset|outcome|is_success|is_eligible)(?:_|\d|$)
      - (?i)_(?:discharged?|death|died|mortality)(?:_|\d|$)
      - (?i)_(?:split|predicted_at|(?:person|stay|patient)_id)(?:_|\d|$)

- name: no_input_copies_a_label
  severity: error
  reason: An input that equals a label on every row is that label under another name.
  tasks: *sepsis
  query: select input as subject, is_copy from inputs where is_copy is not null
  expect: expect_column_values_to_be_in_set
  kwargs: {column: is_copy, value_set: [false]}

- name: no_input_separates_the_classes
  severity: error
  reason: No single honest input reaches an AUROC of 0.99, by its values or by where it is missing.
  tasks: *all_tasks
  query: select input || ' against ' || separates as subject, auroc from inputs where auroc is not null
  kwargs: {column: auroc, max_value: 0.99, strict_max: true}

- name: no_input_tells_the_time
  severity: error
  reason: An input that rises or falls with the hours since admission is ICULOS under another name.
  tasks: *all_tasks
  query: select input as subject, time_correlation from inputs where time_correlation is not null
  kwargs: {column: time_correlation, max_value: 0.98, strict_max: true}
