# Stage 2 with an indicator for each missing value. Compare with sepsis_stage2.yml.
title: Sepsis-3 with missingness indicators
task: sepsis_sofa
horizon_hours: 6
features: paper
seed: 2026
settings:
  missingness_indicators: true
sites:
  mimic: {source: mimic_iv, input: ../data/mimic-iv}
evaluation:
  bootstrap_unit: stay
arms:
  xgboost: {model: xgboost, training: pooled}
  logistic: {model: logistic, training: pooled}
