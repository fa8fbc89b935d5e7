format: 1
family: example
title: Results per example
recipe: {summary: An example with invented answers.}
hardware: {gpu: {device: Example GPU}}
variants: {fp16: {role: baseline}, fp8: {role: candidate}}
quality:
  metrics: {top1: {unit: "%", better: higher}}
  rows:
    - {variant: fp16, top1: {file: fp16.jsonl, pointer: /*/correct, as: examples, id: image}}
    - {variant: fp8, top1: {file: fp8.jsonl, pointer: /*/correct, as: examples, id: image}}
rules: [{quality: top1}]
waive: {speedup: The example is about accuracy., determinism: The example is about accuracy.}
