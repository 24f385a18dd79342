# The sepsis paper's Table 6a and Figure 6: test windows put into training, on the SOFA-only label.
title: Training on part of the test set
task: sepsis_sofa
horizon_hours: 6
features: paper
seed: 2026
settings:
  sepsis_definition: sofa_rise
sites:
  mimic: {source: mimic_iv, input: ../data/mimic-iv}
evaluation:
  bootstrap_unit: stay
arms:
  leak_0_seed_1: {model: xgboost, training: pooled, seed: 1}
  leak_0_seed_2: {model: xgboost, training: pooled, seed: 2}
  leak_0_seed_3: {model: xgboost, training: pooled, seed: 3}
  leak_5_seed_1: {model: xgboost, training: pooled, seed: 1, leaks: {contamination: 0.05}}
  leak_5_seed_2: {model: xgboost, training: pooled, seed: 2, leaks: {contamination: 0.05}}
  leak_5_seed_3: {model: xgboost, training: pooled, seed: 3, leaks: {contamination: 0.05}}
  leak_10_seed_1: {model: xgboost, training: pooled, seed: 1, leaks: {contamination: 0.1}}
  leak_10_seed_2: {model: xgboost, training: pooled, seed: 2, leaks: {contamination: 0.1}}
  leak_10_seed_3: {model: xgboost, training: pooled, seed: 3, leaks: {contamination: 0.1}}
  leak_30_seed_1: {model: xgboost, training: pooled, seed: 1, leaks: {contamination: 0.3}}
  leak_30_seed_2: {model: xgboost, training: pooled, seed: 2, leaks: {contamination: 0.3}}
  leak_30_seed_3: {model: xgboost, training: pooled, seed: 3, leaks: {contamination: 0.3}}
  leak_50_seed_1: {model: xgboost, training: pooled, seed: 1, leaks: {contamination: 0.5}}
  leak_50_seed_2: {model: xgboost, training: pooled, seed: 2, leaks: {contamination: 0.5}}
  leak_50_seed_3: {model: xgboost, training: pooled, seed: 3, leaks: {contamination: 0.5}}
