# The sepsis paper's stage 2: Tables 4, 5 and 6b, and Figures 3, 4, 5 and 7, on every hour.
# The last four arms are the baselines that the paper leaves to future work.
title: Sepsis-3 from the SOFA variables, with simulated clients
task: sepsis_sofa
horizon_hours: 6
features: paper
seed: 2026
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
  local_care_unit: {model: logistic, training: local, clients: care_unit}
  sofa: {model: sofa}
  qsofa: {model: qsofa}
  news: {model: news}
