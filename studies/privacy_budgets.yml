# What differential privacy costs: each model without it, and at three budgets.
title: The price of differential privacy
task: sepsis_vitals
horizon_hours: 6
features: paper
seed: 2026
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
arms:
  xgboost: {model: xgboost, training: federated}
  xgboost_epsilon_8: {model: xgboost, training: federated, privacy: {epsilon: 8, delta: 1.0e-5}}
  xgboost_epsilon_3: {model: xgboost, training: federated, privacy: {epsilon: 3, delta: 1.0e-5}}
  xgboost_epsilon_1: {model: xgboost, training: federated, privacy: {epsilon: 1, delta: 1.0e-5}}
  logistic: {model: logistic, training: federated}
  logistic_epsilon_8: {model: logistic, training: federated, privacy: {epsilon: 8, delta: 1.0e-5}}
  logistic_epsilon_3: {model: logistic, training: federated, privacy: {epsilon: 3, delta: 1.0e-5}}
  logistic_epsilon_1: {model: logistic, training: federated, privacy: {epsilon: 1, delta: 1.0e-5}}
  lstm: {model: lstm, training: federated}
  lstm_epsilon_8: {model: lstm, training: federated, privacy: {epsilon: 8, delta: 1.0e-5}}
  lstm_epsilon_3: {model: lstm, training: federated, privacy: {epsilon: 3, delta: 1.0e-5}}
  lstm_epsilon_1: {model: lstm, training: federated, privacy: {epsilon: 1, delta: 1.0e-5}}
  transformer: {model: transformer, training: federated}
  transformer_epsilon_8: {model: transformer, training: federated, privacy: {epsilon: 8, delta: 1.0e-5}}
  transformer_epsilon_3: {model: transformer, training: federated, privacy: {epsilon: 3, delta: 1.0e-5}}
  transformer_epsilon_1: {model: transformer, training: federated, privacy: {epsilon: 1, delta: 1.0e-5}}
