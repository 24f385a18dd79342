# The split and contamination experiments on open data, where each person has one stay.
title: Leaky splits and contamination on PhysioNet 2019
task: sepsis_vitals
horizon_hours: 6
features: paper
seed: 2026
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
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
  by_window: {model: xgboost, training: pooled, leaks: {split_by: window}}
