format: 1
family: example
title: Invented figures
recipe: {summary: None.}
hardware:
  a: {device: GPU A}
  b: {device: GPU B, gate: false}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
speed:
  metrics: {time: {label: Time, unit: ms, better: lower}}
  rows:
    - {hardware: a, variant: fp16, time: 12.0}
    - {hardware: a, variant: fp8, time: 9.6..10.4}
    - {hardware: b, variant: fp16, time: 12.0}
    - {hardware: b, variant: fp8, time: 11.8}
quality:
  metrics: {kl: {label: KL, better: lower, ideal: 0}}
  rows:
    - {hardware: a, variant: fp16, kl: 0.00001}
    - {hardware: a, variant: fp8, kl: 0.0095}
rules: [{speedup: time}, {quality: kl, tolerance: 2x}]
