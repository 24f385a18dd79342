format_version: 1
title: Sepsis early warning at five simulated hospitals
task: sepsis_vitals
horizon_hours: 6
settings:
  sepsis_definition: antibiotics_only  # the one rule that all five layouts support
sites:
  a: {source: mimic_iv, input: data/a}
  b: {source: eicu, input: data/b}
  c: {source: hirid, input: data/c}
  d: {source: aumc, input: data/d}
  e: {source: csv, input: data/e}
# Fewer and larger steps than the defaults take, to keep the demo short.
arms:
  federated:
    {model: xgboost, training: federated, params: {learning_rate: 0.2, patience: 1, rounds: 4}}
  pooled: {model: xgboost, training: pooled, params: {learning_rate: 0.2, patience: 16, rounds: 128}}
  local: {model: xgboost, training: local, params: {learning_rate: 0.2, patience: 16, rounds: 128}}
