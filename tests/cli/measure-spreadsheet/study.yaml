format: 1
family: example
title: A results file that a spreadsheet saved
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
measure:
  command: echo 1.250
  rounds: 2
  output: results.csv
  metrics: {gpu_time: {match: (.+)}}
