# Stage 2 on a stream as thin as the paper's. Compare its AUPRC with sepsis_stage2.yml's.
title: Sepsis-3 on a thinned stream
task: sepsis_sofa
horizon_hours: 6
features: paper
seed: 2026
settings:
  windows_per_stay: 2.5
sites:
  mimic: {source: mimic_iv, input: ../data/mimic-iv}
evaluation:
  bootstrap_unit: stay
arms:
  xgboost: {model: xgboost, training: pooled}
  random_forest: {model: random_forest, training: pooled}
  logistic: {model: logistic, training: pooled}
  fedavg_care_unit: {model: logistic, training: fedavg, clients: care_unit}
  fedavg_admission_type: {model: logistic, training: fedavg, clients: admission_type}
  fedavg_one_client: {model: logistic, training: fedavg, clients: single}
