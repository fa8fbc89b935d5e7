format: 1
family: example
title: Replacing loses nothing
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
  fp4: {role: candidate}
speed:
  method: {timer: events, includes: compute, synchronized: true, interleaved: true}
  metrics:
    time: {better: lower, unit: ms}
    memory: {better: lower, unit: MB}
  rows: {file: speed.csv}
quality:
  metrics: {score: {better: higher}}
  rows: []
rules: [{speedup: time}]
waive: {quality: An example., determinism: An example.}
measure:
  command: test "$STUDYGATE_VARIANT" != "${FAIL:-}" -a "${FAIL:-}" != all && echo "${STUDYGATE_VARIANT#fp}"
  rounds: 2
  output: speed.csv
  metrics: {time: {match: (.+)}}
