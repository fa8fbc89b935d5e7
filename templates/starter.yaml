# yaml-language-server: $schema=study.schema.json
# For completion in an editor: studygate schema > study.schema.json
#
# Write only what you measured. studygate works out every ratio and the verdict.
format: 1
family: "@FAMILY@"
title: FP8 quantization study  # without the verdict
subject:  # the model, checkpoint or kernel
summary:  # the lead paragraph, in Markdown
# source: {repository: owner/name, commit: "all 40 digits", paths: ["families/@FAMILY@"]}
# readme: README.md  # where `studygate readme` keeps the section

recipe:
  weights:  # such as {format: fp8-e4m3, scaling: per-tensor}
  activations:  # such as {format: fp8-e4m3, scaling: per-tensor, mode: dynamic}
  quantized:  # a list, such as [attention projections, MLP]
  kept:  # what stays in higher precision; `studygate scan` finds tensors that must

hardware:
  gpu:
    device: your GPU  # such as B200
    software:  # such as {TensorRT: "11.4"}

# workloads:  # batch sizes, checkpoints or evaluation sets; rows then name one
#   b1: {label: Batch 1}
#   b8: {label: Batch 8, gate: false, note: shown but decides nothing}

variants:
  fp16: {role: baseline}
  fp8: {role: candidate}  # once you have a verdict, add decision: ship or no-ship

speed:
  method:  # how you took the times
    timer:  # which clock, such as CUDA events
    includes:  # what was timed, such as one engine call without copies
    synchronized:  # true if the device had finished when the clock stopped
    interleaved:  # true if the variants took turns
  metrics:
    latency: {unit: ms, better: lower}
  rows:  # replace each null with a number, or with six or more samples: [0.431, 0.433, ...]
    - {variant: fp16, latency: null}
    - {variant: fp8, latency: null}

quality:
  method:
    data:  # what was evaluated
    reference:  # what it was compared with
  metrics:
    accuracy: {better: higher}
  # Build each variant twice. The baseline's worse build is the floor (see `studygate explain floor`).
  rows:
    - {variant: fp16, build: 1, accuracy: null}
    - {variant: fp16, build: 2, accuracy: null}
    - {variant: fp8, build: 1, accuracy: null}
    - {variant: fp8, build: 2, accuracy: null}

rules:  # thresholds come from studygate.yaml, else they are 1.10x, 1% and 2 builds
  - {speedup: latency}
  - {quality: accuracy}
  - {determinism: accuracy}

# analysis: Why the result is what it is.
# not_tried: [{item: NVFP4, reason: FP8 comes first}]
# revisit: [What would make the study worth repeating.]
