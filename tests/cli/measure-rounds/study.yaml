format: 1
family: example
title: Interleaved rounds
recipe: {summary: Invented figures.}
hardware: {a100: {device: A100}, b200: {device: B200, gate: false}}
workloads: {small: {}, large: {}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
  fp4: {role: candidate, workloads: [large]}
speed:
  method: {timer: events, includes: compute, synchronized: true, interleaved: true}
  metrics:
    time: {better: lower, unit: us}
    rate: {better: higher}
  rows: {file: out/results.csv}
rules: [{speedup: time}]
waive: {quality: An example., determinism: An example.}
measure:
  command: sh bench.sh
  rounds: 3
  output: out/results.csv
  metrics:
    time: {match: 'step: (\S+)', unit: ms}
    rate: {pointer: /rate}
