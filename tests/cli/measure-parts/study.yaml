format: 1
family: example
title: Rerunning a part
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU, software: {Runtime: 1}}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
  fp4: {role: candidate}
speed:
  metrics: {time: {better: lower, unit: ms}}
  rows: {file: speed.csv}
quality:
  metrics: {accuracy: {better: higher}, digest: {better: same}}
  rows: {file: quality.csv}
rules: [{speedup: time}, {quality: accuracy}, {determinism: digest}]
measure:
  build: sh step.sh build
  builds: 2
  command: sh step.sh time
  rounds: 2
  warmup: 0
  output: speed.csv
  metrics: {time: {match: 'time (\S+)'}}
  quality:
    - {command: sh step.sh score, output: quality.csv, metrics: {accuracy: {match: 'accuracy (\S+)'}}}
    - {command: sh step.sh hash, output: quality.csv, metrics: {digest: {match: 'digest (\S+)'}}}
