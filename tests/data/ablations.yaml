# An example of an ablation with 20 candidates. The figures are invented.
format: 1
family: ablations
title: Which layers to put in FP8
subject: An invented decoder with 20 blocks
summary: Each variant puts one more block in FP8, starting from the last.
chosen: [last-12]
recipe: {weights: {format: fp8-e4m3, scaling: per-tensor}}
hardware:
  h100: {device: H100, software: {TensorRT: 11.4.0.106}}
variants:
  fp16: {role: baseline}
  last-1: {role: candidate}
  last-2: {role: candidate}
  last-3: {role: candidate}
  last-4: {role: candidate}
  last-5: {role: candidate}
  last-6: {role: candidate}
  last-7: {role: candidate}
  last-8: {role: candidate}
  last-9: {role: candidate}
  last-10: {role: candidate}
  last-11: {role: candidate}
  last-12: {role: candidate}
  last-13: {role: candidate}
  last-14: {role: candidate}
  last-15: {role: candidate}
  last-16: {role: candidate}
  last-17: {role: candidate}
  last-18: {role: candidate}
  last-19: {role: candidate}
  last-20: {role: candidate}
speed:
  metrics:
    latency: {label: Latency, unit: ms, better: lower}
    size: {label: Size, unit: MiB, better: lower}
  columns: [variant, hardware, latency, size]
  rows:
    - [fp16, h100, 10.00, 2000]
    - [last-1, h100, 9.80, 1955]
    - [last-2, h100, 9.60, 1910]
    - [last-3, h100, 9.40, 1865]
    - [last-4, h100, 9.20, 1820]
    - [last-5, h100, 9.00, 1775]
    - [last-6, h100, 8.80, 1730]
    - [last-7, h100, 8.60, 1685]
    - [last-8, h100, 8.40, 1640]
    - [last-9, h100, 8.20, 1595]
    - [last-10, h100, 8.00, 1550]
    - [last-11, h100, 7.80, 1505]
    - [last-12, h100, 7.60, 1460]
    - [last-13, h100, 7.40, 1415]
    - [last-14, h100, 7.20, 1370]
    - [last-15, h100, 7.00, 1325]
    - [last-16, h100, 6.80, 1280]
    - [last-17, h100, 6.60, 1235]
    - [last-18, h100, 6.40, 1190]
    - {variant: last-19, hardware: h100, failed: no FP8 kernel for block 2}
    - [last-20, h100, 6.00, 1100]
quality:
  metrics:
    accuracy: {label: Accuracy, unit: "%", better: higher}
  columns: [variant, hardware, accuracy]
  rows:
    - [fp16, h100, 80.0]
    - [last-1, h100, 80.0]
    - [last-2, h100, 80.0]
    - [last-3, h100, 80.0]
    - [last-4, h100, 80.0]
    - [last-5, h100, 79.9]
    - [last-6, h100, 79.9]
    - [last-7, h100, 79.9]
    - [last-8, h100, 79.8]
    - [last-9, h100, 79.8]
    - [last-10, h100, 79.7]
    - [last-11, h100, 79.6]
    - [last-12, h100, 79.6]
    - [last-14, h100, 79.4]
    - [last-15, h100, 79.3]
    - [last-16, h100, 79.2]
    - [last-17, h100, 79.1]
    - [last-18, h100, 79.0]
    - [last-20, h100, 78.8]
rules:
  - {speedup: latency}
  - {quality: accuracy}
waive: {determinism: The engine is built once and stored.}
analysis: The first blocks carry the outliers, so accuracy falls fastest there.
