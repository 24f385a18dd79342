# What hours since admission add as an input. The sepsis paper removes them.
title: With and without ICULOS
task: sepsis_vitals
horizon_hours: 6
features: paper
seed: 2026
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
arms:
  without_iculos: {model: xgboost, training: pooled}
  with_iculos: {model: xgboost, training: pooled, leaks: {iculos: true}}
