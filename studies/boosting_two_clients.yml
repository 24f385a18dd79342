# Federated boosting against pooled and local training. All arms have the same hyperparameters.
title: Federated boosting at two hospitals
task: sepsis_vitals
horizon_hours: 6
features: extended
target: graded
negatives_per_positive: 5
seed: 2026
folds: 5
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
arms:
  federated: {model: xgboost, training: federated}
  pooled: {model: xgboost, training: pooled}
  local: {model: xgboost, training: local}
