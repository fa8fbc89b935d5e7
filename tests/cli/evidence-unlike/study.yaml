format: 1
family: example
title: Runs that are not alike
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU}}
variants: {fp16: {role: baseline}, fp8: {role: candidate}}
speed:
  method: {timer: wall clock, includes: the whole request, synchronized: true, interleaved: true}
  metrics: {rate: {unit: tokens/sec, better: higher}}
  rows:
    - {variant: fp16, rate: {file: fp16.log, field: output_throughput}}
    - {variant: fp8, rate: {file: fp8.log, field: output_throughput}}
quality:
  metrics: {acc: {unit: "%", better: higher}}
  rows:
    - {variant: fp16, acc: {file: fp16.json, name: a, field: acc}}
    - {variant: fp8, acc: {file: fp8.json, name: a, field: acc}}
rules: [{speedup: rate}, {quality: acc}]
waive: {determinism: An example.}
