# Does federation match pooling the data, and beat training alone? Open data, two hospitals.
title: Sepsis early warning at two hospitals
task: sepsis_vitals
horizon_hours: 6
features: paper
seed: 2026
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
arms:
  xgboost_federated: {model: xgboost, training: federated}
  xgboost_pooled: {model: xgboost, training: pooled}
  xgboost_local: {model: xgboost, training: local}
  logistic_federated: {model: logistic, training: federated}
  logistic_pooled: {model: logistic, training: pooled}
  logistic_local: {model: logistic, training: local}
