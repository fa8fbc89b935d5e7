format: 1
family: example
title: Measuring again
recipe: {summary: Invented figures.}
hardware:
  a: {device: A, software: {Runtime: 1}}
  b: {device: B, gate: false, note: Not in use.}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
speed:
  method: {timer: events, includes: compute, synchronized: true, interleaved: true}
  metrics:
    time: {better: lower, unit: ms}
  rows: {file: speed.csv}
rules: [{speedup: time}]
waive: {quality: An example., determinism: An example.}
measure:
  command: echo "${STUDYGATE_VARIANT#fp}"
  rounds: 2
  output: speed.csv
  metrics: {time: {match: (.+)}}
