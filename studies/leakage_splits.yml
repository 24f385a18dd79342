# The sepsis paper's Figure 2: what a split that is not by person adds.
title: Splitting by person, stay and window
task: sepsis_sofa
horizon_hours: 6
features: paper
seed: 2026
sites:
  mimic: {source: mimic_iv, input: ../data/mimic-iv}
evaluation:
  bootstrap_unit: stay
arms:
  by_person: {model: xgboost, training: pooled}
  by_stay: {model: xgboost, training: pooled, leaks: {split_by: stay}}
  by_window: {model: xgboost, training: pooled, leaks: {split_by: window}}
