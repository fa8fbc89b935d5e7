format: 1
family: example
title: Values from files
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
speed:
  method: {timer: events, includes: compute, synchronized: true, interleaved: true}
  metrics:
    time: {better: lower, unit: us}
  rows:
    - {variant: fp16, time: {file: out/fp16.json, tool: trtexec}}
    - {variant: fp8, time: {file: out/fp8-*.log, match: 'step: (\S+)', unit: ms}}
quality:
  metrics:
    accuracy: {better: higher}
  rows:
    - {variant: fp16, accuracy: {file: out/scores.json, pointer: /fp16}}
    - {variant: fp8, accuracy: {file: ./out/scores.json, pointer: /fp8}}
rules: [{speedup: time}, {quality: accuracy}]
waive: {determinism: An example.}
