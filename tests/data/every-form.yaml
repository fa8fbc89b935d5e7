# An example with every key and every form of value. The figures are invented.
format: 1
family: every-form
id: second
title: FP8 and NVFP4 study
subject: An invented model
date: 2026-01-02
summary: The lead paragraph, with *emphasis*.
source: {repository: example/models, commit: 0123456, paths: [families/a, families/b], code: On a branch.}
x-stack: &stack {software: {TensorRT: 11.10, CUDA: 13.0}}
recipe:
  summary: Weights and activations in FP8.
  weights: {format: fp8-e4m3, scaling: per-channel}
  activations: {format: mxfp8-e4m3, block: 32, mode: static, calibration: 256 prompts}
  quantized: ["q, k, v", MLP]
  kept: []
  choices: {Scale: "`amax / 448`"}
hardware:
  b200: {<<: *stack, device: B200}
  b200-other: {<<: *stack, device: B200, note: another machine}
  h100: {device: H100, gate: false}
workloads:
  b1: {label: Batch 1}
  b8:
variants:
  fp16: {role: baseline}
  bf16: {role: floor, note: accepted before}
  torch: {role: reference, label: PyTorch}
  fp8: {role: candidate, decision: ship, override: The open cells are queued.}
  nvfp4:
    role: candidate
    against: fp8
    workloads: [b1]
    waive: {determinism: one build so far}
    recipe: {summary: FP4 in the MLP., weights: {format: nvfp4, block: 16}}
speed:
  method:
    timer: CUDA events
    includes: |
      One call, as in:

      ```sh
      run --once
      ```
    synchronized: yes
    interleaved: no
    warmup: 1
    rounds: 6
  metrics:
    latency: {unit: ms, better: lower}
    rate: {label: Tokens a second, better: higher}
    size: {unit: MiB, better: lower}
  columns: [variant, hardware, workload, latency, rate]
  rows:
    - [fp16, b200, b1, [4.31, 4.33, 4.40, 4.32, 4.35, 4.34], 100..104]
    - [fp8, b200, b1, [3.50, 3.52, 3.49, 3.55, 3.51, 3.53], 120 ± 1%]
    - [nvfp4, b200, b1, 1.15x over fp8, 1.30..1.40x over fp16]
    - [fp16, b200, b8, 9.0 +- 0.1, null]
    - [fp8, b200, b8, 7500 us, "-"]
    - [fp16, h100, b1, 5.0, null]
    - [fp8, h100, b1, 5.2, null]
    - {variant: nvfp4, hardware: b200-other, workload: b1, failed: no kernel, note: an older driver}
    - {variant: fp16, size: 1.5 GiB}
    - {variant: fp8, size: 800}
  split:
    - {hardware: b200, workload: b1, part: GEMM, latency: 3.00}
    - {hardware: b200, workload: b1, part: Rest, latency: 1.34, note: by subtraction}
quality:
  method: {data: 500 prompts, reference: PyTorch, notes: Greedy decoding.}
  metrics:
    kl: {label: KL, better: lower, ideal: 0}
    top1: {unit: "%", better: higher, ideal: 100}
    finite: {better: higher}
    digest: {better: same}
  rows:
    - {variant: torch, top1: 100%}
    - {variant: fp16, kl: <0.0001, top1: 99.5, finite: pass}
    - {variant: bf16, kl: 0.0010, top1: 99.1}
    - {variant: fp8, build: 1, kl: 0.0015, top1: 98.9, finite: [pass, pass], digest: 0123456}
    - {variant: fp8, build: 2, kl: 0.0016, top1: 98.8, finite: pass, digest: 0123456}
    - {variant: nvfp4, builds: 3, kl: 0.004..0.006, top1: nan, finite: fail}
rules:
  - {speedup: latency}
  - {speedup: rate, cells: any, hardware: [b200], workloads: [b1], against: fp16, reason: one run}
  - {quality: kl, tolerance: 2x}
  - {quality: top1, tolerance: 0.5, limit: 98}
  - {quality: finite, limit: pass}
  - {determinism: digest, variants: [fp8]}
  - {determinism: kl, tolerance: 0.001}
analysis: |
  # A heading of the author's

  The MLP dominates.
sections: [{title: Side finding, body: H100 has no FP4.}]
not_tried: [{item: INT8, reason: no kernel, expectation: about the same}, {item: B300}]
revisit: [A newer driver.]
pr: {background: Serving costs., categories: [Documentation only], risk: Low, rationale: Docs only.}
