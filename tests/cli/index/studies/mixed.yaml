format: 1
family: mixed
title: Invented figures
date: 2026-01-02
readme: ../docs/README.md
recipe: {summary: None.}
hardware: {gpu: {device: GPU, software: {TensorRT: "11.10", CUDA: "13.0"}}}
variants:
  fp16: {role: baseline}
  int8: {role: candidate}
  fp8: {role: candidate, recipe: {weights: {format: fp8-e4m3}}}
  nvfp4: {role: candidate, against: fp8}
speed:
  metrics: {size: {unit: MiB, better: lower}}
  rows: [{variant: fp16, size: 100}, {variant: int8, size: 90}, {variant: fp8, size: 64}, {variant: nvfp4, size: 32}]
rules: [{speedup: size, min: 1.5x}]
waive: {quality: An example., determinism: An example.}
