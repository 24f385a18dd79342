# The weaning paper's Table 4 and Figures 2 to 4, at the four of its five sites that are public.
title: Successful PEEP reduction at four sites
task: weaning
features: paper
seed: 2026
tuning_trials: 20
negatives_per_positive: null
settings:
  stratify_splits: true
sites:
  eicu: {source: eicu, input: ../data/eicu-crd}
  mimic: {source: mimic_iv, input: ../data/mimic-iv}
  hirid: {source: hirid, input: ../data/hirid}
  aumc: {source: aumc, input: ../data/amsterdamumcdb}
arms:
  federated: {model: xgboost, training: federated}
  paper_bagging: {model: xgboost, training: paper_bagging}
  pooled: {model: xgboost, training: pooled}
  local: {model: xgboost, training: local}
