# A study that anyone can rerun: see docs/measuring.md. It records no decision, so that the
# report follows whatever your machine measures.
format: 1
family: cpu-matvec
title: Narrow weights in a matrix-vector product
subject: A random square matrix times a vector, on one CPU core
source:
  paths: [studies/cpu-matvec/matvec.c, studies/cpu-matvec/build.sh]
  code: "`studies/cpu-matvec/matvec.c`, built by `build.sh` beside it."

recipe:
  summary: Only the stored weights are narrow. Each is widened as it is read, and all arithmetic is float32.
  quantized: [the matrix `W`]
  kept: ["`x`, `y` and the sums, in float32"]

hardware:
  cpu:
    device: AMD EPYC
    software: {GCC: 12.2.0}
    note: One core of a shared virtual machine, with 1 MiB of L2 and 32 MiB of L3 cache.

workloads:
  n4096: {label: 4096 × 4096}
  n256:
    label: 256 × 256
    gate: false
    note: It fits in the L2 cache in every format, which the weights of a real model do not.

variants:
  fp32: {role: baseline, label: FP32}
  bf16:
    role: candidate
    label: BF16
    recipe: {weights: {format: bf16}}
  fp8:
    role: candidate
    label: FP8
    recipe: {weights: {format: fp8-e4m3, scaling: per-channel}}

speed:
  metrics:
    time: {better: lower, unit: us, label: Time per product}
  method:
    timer: CLOCK_MONOTONIC
    includes: The product, with the widening of the weights; not their generation or rounding.
    synchronized: true
    interleaved: true
    warmup: 1
    rounds: 15
    statistic: median
    notes: Each round starts one process of build 1, and takes the median of its 15 passes.
  rows: {file: cpu-matvec/results.csv}

quality:
  metrics:
    error: {better: lower, ideal: 0, label: Relative L2 error}
  method:
    data: One seeded 4096 × 4096 matrix and its vector, with bell-shaped values.
    reference: The product of the unrounded weights, summed in float64.
    notes: >-
      Build 1 has `-march=native`, and uses fused multiply-add.
      Build 2 is for the compiler's default processor, and does not.
  rows: {file: cpu-matvec/errors.csv}

rules:
  - {speedup: time, min: 1.10x}
  - {quality: error, limit: 0.01, reason: "The baseline's error is next to zero, so a share of it would be no useful bound."}
  - {determinism: error, builds: 2}

analysis: >-
  The product reads each weight once, so a matrix that does not fit in the cache is timed by the
  bytes that it takes, and narrow weights help. A matrix that fits is timed by arithmetic, and
  widening only adds to that. A BF16 weight is widened by a shift; an FP8 weight takes several
  instructions here. The error follows the fraction bits that are kept: seven in BF16, three in E4M3.

not_tried:
  - {item: INT8 weights, reason: "Its gain comes from integer dot-product instructions, which this kernel does not use."}
  - {item: More than one core, reason: The study has to fit a laptop and a minute.}

measure:
  build: cpu-matvec/build.sh
  builds: 2
  command: cpu-matvec/build/"$STUDYGATE_VARIANT-1" time "$STUDYGATE_VARIANT" "${STUDYGATE_WORKLOAD#n}"
  rounds: 15
  timeout: 60
  output: cpu-matvec/results.csv
  metrics:
    time: {match: 'product: (\S+) us', unit: us}
  quality:
    command: cpu-matvec/build/"$STUDYGATE_VARIANT-$STUDYGATE_BUILD" error "$STUDYGATE_VARIANT" 4096
    output: cpu-matvec/errors.csv
    metrics:
      error: {match: 'error: (\S+)'}
