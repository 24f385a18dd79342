# The sepsis paper's Table 7, last row: one of six simulated clients scales its update by 20. Each
# defence also runs with no bad client, and against one that reverses its update as well.
title: A client that scales its update
task: sepsis_vitals
horizon_hours: 6
features: paper
seed: 2026
clients: care_unit
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
arms:
  honest_mean: {model: logistic, training: fedavg}
  honest_clip_1: {model: logistic, training: fedavg, params: {update_clip: 1}}
  honest_clip_0.1: {model: logistic, training: fedavg, params: {update_clip: 0.1}}
  honest_median: {model: logistic, training: fedavg, params: {aggregator: median}}
  honest_trimmed_mean: {model: logistic, training: fedavg, params: {aggregator: trimmed_mean}}
  honest_krum: {model: logistic, training: fedavg, params: {aggregator: krum}}
  scaled_mean: {model: logistic, training: fedavg, stress: {update_scale: 20}}
  scaled_clip_1: {model: logistic, training: fedavg, params: {update_clip: 1}, stress: {update_scale: 20}}
  scaled_clip_0.1: {model: logistic, training: fedavg, params: {update_clip: 0.1}, stress: {update_scale: 20}}
  scaled_median: {model: logistic, training: fedavg, params: {aggregator: median}, stress: {update_scale: 20}}
  scaled_trimmed_mean: {model: logistic, training: fedavg, params: {aggregator: trimmed_mean}, stress: {update_scale: 20}}
  scaled_krum: {model: logistic, training: fedavg, params: {aggregator: krum}, stress: {update_scale: 20}}
  reversed_mean: {model: logistic, training: fedavg, stress: {update_scale: -20}}
  reversed_clip_1: {model: logistic, training: fedavg, params: {update_clip: 1}, stress: {update_scale: -20}}
  reversed_clip_0.1: {model: logistic, training: fedavg, params: {update_clip: 0.1}, stress: {update_scale: -20}}
  reversed_median: {model: logistic, training: fedavg, params: {aggregator: median}, stress: {update_scale: -20}}
  reversed_trimmed_mean: {model: logistic, training: fedavg, params: {aggregator: trimmed_mean}, stress: {update_scale: -20}}
  reversed_krum: {model: logistic, training: fedavg, params: {aggregator: krum}, stress: {update_scale: -20}}
