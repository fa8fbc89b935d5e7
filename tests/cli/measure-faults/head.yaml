format: 1
family: example
title: Runs that fail
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
speed:
  method: {timer: events, includes: compute, synchronized: true, interleaved: true}
  metrics:
    gpu_time: {better: lower, unit: ms}
  rows: {file: results.csv}
rules: [{speedup: gpu_time}]
waive: {quality: An example., determinism: An example.}
