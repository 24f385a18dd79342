# The sepsis paper's Table 7, first three rows, and its sweep of clipping and noise, on six simulated
# clients. The last four arms add trees, from overfitted on purpose to private.
title: Membership inference, clipping and noise
task: sepsis_vitals
horizon_hours: 6
features: paper
seed: 2026
clients: care_unit
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
arms:
  pooled: {model: logistic, training: pooled, stress: {membership: true}}
  fedavg: {model: logistic, training: fedavg, stress: {membership: true}}
  clip_1_noise_0: {model: logistic, training: fedavg, stress: {membership: true}, params: {update_clip: 1}}
  clip_1_noise_0.01: {model: logistic, training: fedavg, stress: {membership: true}, params: {update_clip: 1, update_noise: 0.01}}
  clip_1_noise_0.1: {model: logistic, training: fedavg, stress: {membership: true}, params: {update_clip: 1, update_noise: 0.1}}
  clip_0.1_noise_0: {model: logistic, training: fedavg, stress: {membership: true}, params: {update_clip: 0.1}}
  clip_0.1_noise_0.01: {model: logistic, training: fedavg, stress: {membership: true}, params: {update_clip: 0.1, update_noise: 0.01}}
  clip_0.1_noise_0.1: {model: logistic, training: fedavg, stress: {membership: true}, params: {update_clip: 0.1, update_noise: 0.1}}
  overfitted_xgboost:
    model: xgboost
    training: pooled
    params: {rounds: 1, num_parallel_tree: 20, max_depth: 24, learning_rate: 0.2, reg_lambda: 0, min_child_weight: 0}
    stress: {membership: true}
  less_regularised_xgboost:
    model: xgboost
    training: pooled
    params: {reg_lambda: 30, subsample: 0.8, colsample_bynode: 1}
    stress: {membership: true}
  xgboost: {model: xgboost, training: pooled, stress: {membership: true}}
  private_xgboost: {model: xgboost, training: federated, privacy: {epsilon: 3}, stress: {membership: true}}
