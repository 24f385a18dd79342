# The sepsis paper's stage 1: Table 3 (6 h) and Figure 1 (3, 6 and 12 h).
# Its Local(A) and Local(B) are the rows that end in @a and @b.
title: LSTM and Transformer across two hospitals
task: sepsis_vitals
horizon_hours: 6
features: paper
seed: 2026
sites:
  a: {source: physionet2019, input: ../data/training_setA}
  b: {source: physionet2019, input: ../data/training_setB}
arms:
  lstm_local_6h: {model: lstm, training: local, horizon_hours: 6}
  lstm_fedavg_6h: {model: lstm, training: fedavg, horizon_hours: 6}
  lstm_fedprox_6h: {model: lstm, training: fedprox, horizon_hours: 6}
  transformer_local_6h: {model: transformer, training: local, horizon_hours: 6}
  transformer_fedavg_6h: {model: transformer, training: fedavg, horizon_hours: 6}
  lstm_local_3h: {model: lstm, training: local, horizon_hours: 3}
  lstm_fedavg_3h: {model: lstm, training: fedavg, horizon_hours: 3}
  lstm_fedprox_3h: {model: lstm, training: fedprox, horizon_hours: 3}
  transformer_local_3h: {model: transformer, training: local, horizon_hours: 3}
  transformer_fedavg_3h: {model: transformer, training: fedavg, horizon_hours: 3}
  lstm_local_12h: {model: lstm, training: local, horizon_hours: 12}
  lstm_fedavg_12h: {model: lstm, training: fedavg, horizon_hours: 12}
  lstm_fedprox_12h: {model: lstm, training: fedprox, horizon_hours: 12}
  transformer_local_12h: {model: transformer, training: local, horizon_hours: 12}
  transformer_fedavg_12h: {model: transformer, training: fedavg, horizon_hours: 12}
