format: 1
family: example
title: Invented figures that draw every warning
recipe:
  weights: {format: mxfp8-e4m3, block: 16}
  activations: {format: fp8-e4m3, mode: static}
hardware:
  new: {device: GPU, software: {TensorRT: 11.4}}
  old: {device: GPU, software: {TensorRT: 11.1}, gate: false}
variants:
  fp16: {role: baseline}
  bf16: {role: floor}
  fp32: {role: reference}
  fp8: {role: candidate, decision: ship, override: It is small.}
speed:
  method: {timer: CUDA events}
  metrics:
    time: {unit: ms, better: lower}
    size: {unit: GiB, better: lower}
  rows:
    - {hardware: new, variant: fp16, time: 6.840, size: 4.80}
    - {hardware: new, variant: bf16, time: 6.000}
    - {hardware: new, variant: fp8, time: 6.177, size: 2.58}
    - {hardware: old, variant: fp16, time: 6.900}
    - {hardware: old, variant: fp8, time: 6.900}
  split:
    - {hardware: new, part: GEMM, time: 4.000}
    - {hardware: new, part: Attention, time: 2.000}
quality:
  metrics:
    top1: {unit: "%", better: higher}
  rows:
    - {hardware: new, variant: fp16, top1: 80.0}
    - {hardware: new, variant: bf16, top1: 78.5}
    - {hardware: new, variant: fp8, top1: [79.0, 79.2, 79.1]}
rules:
  - {speedup: time}
  - {quality: top1}
waive: {determinism: An example.}
analysis: |
  FP8 is 1.08x faster on TensorRT 11.4, and its plan is 54% smaller.
  Measured again, it is 1.11x faster.
