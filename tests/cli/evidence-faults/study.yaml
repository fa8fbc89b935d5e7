format: 1
family: example
title: Evidence that gives no number
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU}}
variants:
  a: {role: baseline}
  b: {role: candidate}
speed:
  metrics:
    time: {better: lower, unit: ms}
  rows:
    - {variant: a, job: 1, time: {file: missing.json, pointer: /t}}
    - {variant: a, job: 2, time: {file: none-*.log, match: (.*)}}
    - {variant: a, job: 3, time: {file: runs.json, tool: hyperfine}}
    - {variant: a, job: 4, time: {file: runs.json, tool: hyperfine, name: fp8}}
    - {variant: a, job: 5, time: {file: runs.json, pointer: /results/0/times, unit: MB}}
    - {variant: a, job: 6, time: {file: private.txt, pointer: /t}}
    - {variant: a, job: 7, time: {file: ../elsewhere.log, match: (.*)}}
    - {variant: a, job: 8, time: {file: ../*.log, match: (.*)}}
    - {variant: a, job: 9, time: {file: runs.json}}
    - {file: private.txt}
rules: [{speedup: time}]
