format_version: 1
title: Weaning from PEEP at five simulated hospitals
task: weaning
settings:
  sepsis_definition: antibiotics_only  # the one rule that all five layouts support
sites:
  a: {source: mimic_iv, input: data/a}
  b: {source: eicu, input: data/b}
  c: {source: hirid, input: data/c}
  d: {source: aumc, input: data/d}
  e: {source: csv, input: data/e}
arms:
  federated: {model: xgboost, training: federated}
  pooled: {model: xgboost, training: pooled}
  local: {model: xgboost, training: local}
