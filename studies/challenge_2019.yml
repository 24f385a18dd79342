# The 2019 Challenge's rules: its label, every hour, its utility score, and ICULOS as an input.
# ICULOS is a leak, so these figures are for comparison with the Challenge's entries alone.
title: The 2019 Challenge's utility
task: sepsis_vitals
features: extended
label: challenge
target: graded
negatives_per_positive: 5
seed: 2026
folds: 5
settings:
  first_window_hour: 1
evaluation:
  challenge_utility: true
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
arms:
  federated: {model: xgboost, training: federated, leaks: {iculos: true}}
  pooled: {model: xgboost, training: pooled, leaks: {iculos: true}}
