# All are warnings: a sparse site is no fault, but its users should know.

- name: both_classes_in_each_split
  severity: warning
  reason: A split without both positive and negative rows can neither train nor judge a model.
  tasks: &all_tasks [sepsis_vitals, sepsis_sofa, weaning]
  query: |
    select splits.split as subject, count(distinct columns('^label(_6h)?$')) as classes
    from unnest(['train', 'validation', 'test']) as splits (split)
    left join features on splits.split = features.split and is_eligible
    group by splits.split
    order by splits.split
  kwargs: {column: classes, min_value: 2}

- name: variables_are_present
  severity: warning
  reason: A variable without any value is either not charted here, or not mapped.
  tasks: *all_tasks
  query: |
    select variable as subject, sum(filled) as filled
    from inputs
    where variable is not null and row_count > 0
    group by variable
    order by variable
  kwargs: {column: filled, min_value: 1}

- name: hours_are_covered
  severity: warning
  reason: An hour of the window with under a quarter of the best hour's values suggests shifted times.
  tasks: [sepsis_vitals, weaning]
  query: |
    select 'lag' || lag as subject, sum(filled) / max(sum(filled)) over () as share
    from inputs
    where variable is not null and row_count >= 100
    group by lag
    order by lag
  kwargs: {column: share, min_value: 0.25}

- name: episodes_have_values
  severity: warning
  reason: Over a twentieth of stays or episodes without any value suggests a missing file.
  tasks: *all_tasks
  query: |
    select 'stays or episodes with no value' as subject, avg(if(completeness = 0, 1, 0)) as share
    from episodes
    having count(*) > 0
  kwargs: {column: share, max_value: 0.05}
