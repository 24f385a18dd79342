# Stage 2 with each stay's lowest SOFA, less respiration, of its first 6 h as the baseline.
# Compare with sepsis_stage2.yml, whose baseline is 0.
title: Sepsis-3 over the SOFA of the first 6 hours without respiration
task: sepsis_sofa
horizon_hours: 6
features: paper
seed: 2026
settings:
  sofa_baseline: first_6h_without_respiration
sites:
  mimic: {source: mimic_iv, input: ../data/mimic-iv}
evaluation:
  bootstrap_unit: stay
arms:
  xgboost: {model: xgboost, training: pooled}
  logistic: {model: logistic, training: pooled}
