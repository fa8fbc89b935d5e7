format: 1
family: example
title: Builds, rounds and quality
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU, software: {Runtime: "1.10", Driver: 7}}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
speed:
  method: {timer: events, includes: compute, synchronized: true, interleaved: true}
  metrics:
    time: {better: lower, unit: ms}
  rows: {file: speed.csv}
quality:
  metrics:
    accuracy: {better: higher, unit: "%"}
    digest: {better: same}
  rows: {file: quality.csv}
rules: [{speedup: time}, {quality: accuracy}, {determinism: digest}]
measure:
  build: sh step.sh build
  builds: 2
  command: sh step.sh time
  rounds: 2
  output: speed.csv
  metrics: {time: {match: 'time (\S+)'}}
  quality:
    command: sh step.sh evaluate
    output: quality.csv
    metrics: {accuracy: {match: 'accuracy (\S+)'}, digest: {match: 'digest (\S+)'}}
