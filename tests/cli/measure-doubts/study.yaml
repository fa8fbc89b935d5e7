format: 1
family: example
title: No ship on a broken job
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU, software: {Runtime: 1}}}
variants: {fp16: {role: baseline}, fp8: {role: candidate}}
speed:
  metrics: {time: {better: lower, unit: ms}}
  rows: {file: speed.csv}
quality:
  metrics: {score: {better: higher}}
  rows: {file: quality.csv}
rules: [{speedup: time}, {quality: score}, {determinism: score}]
measure:
  build: echo built
  builds: 2
  command: sh step.sh time
  rounds: 6
  warmup: 0
  output: speed.csv
  metrics: {time: {match: 'took (\S+)'}}
  quality: {command: sh step.sh score, output: quality.csv, metrics: {score: {match: 'scored (\S+)'}}}
