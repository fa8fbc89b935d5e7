# Every key and form of value that came after every-form.yaml. The figures are invented.
# Later releases must read this file as it is: add to it, and never edit it.
format: 1
family: later-forms
title: FP8 and NVFP4 study
summary: An example, with invented figures.
recipe: {weights: {format: fp8-e4m3}}
hardware:
  b200: {device: B200, software: {TensorRT: 11.4}}
  b300: {device: B300, software: {TensorRT: 11.4}}
workloads: {mmlu: {}, arc: {}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
  nvfp4: {role: candidate, against: fp8, hardware: [b200], recipe: {weights: {format: nvfp4}}}
chosen: [nvfp4]
speed:
  method: {timer: CUDA events, includes: one engine call, synchronized: true, interleaved: true}
  metrics:
    latency: {unit: ms, better: lower}
    size: {unit: MiB, better: lower}
  rows:
    - {variant: fp8, hardware: b200, job: 1, retired: replaced by job 2, failed: out of memory}
    - {variant: fp16, hardware: b200, job: 2, software: TensorRT 11.4, paired: true, latency: [12.1, 13.0, 12.4, 14.2, 12.0, 12.9]}
    - {variant: fp8, hardware: b200, job: 2, software: TensorRT 11.4, paired: true, latency: [10.0, 10.9, 10.2, 11.7, 10.1, 10.6]}
    - {variant: nvfp4, hardware: b200, job: 2, software: TensorRT 11.4, paired: true, latency: [8.1, 8.8, 8.2, 9.5, 8.2, 8.6]}
    - {variant: fp8, hardware: b300, latency: 1.2..1.3x}
    - {variant: fp8, hardware: b300, latency: 9.7}
    - {variant: fp8, hardware: [b200, b300], size: 45% less}
    - {variant: nvfp4, hardware: b200, size: 30..35% less over fp8}
quality:
  metrics:
    accuracy: {unit: "%", better: higher}
    kl: {better: lower}
  rows:
    - {variant: fp16, hardware: [b200, b300], workload: mmlu, accuracy: 650/1000}
    - {variant: fp16, hardware: [b200, b300], workload: arc, accuracy: 384/400}
    - {variant: fp8, hardware: [b200, b300], workload: mmlu, accuracy: 652/1000}
    - {variant: fp8, hardware: [b200, b300], workload: arc, accuracy: 379/400}
    - {variant: fp16, hardware: b200, workload: [mmlu, arc], kl: 0.002}
    - {variant: fp8, hardware: b200, workload: [mmlu, arc], kl: 0.012}
    - {variant: nvfp4, hardware: b200, workload: [mmlu, arc], kl: 0.021}
rules:
  - {speedup: latency, proof: interval}
  - {quality: accuracy, formats: [fp8*], cells: mean}
  - {quality: kl, formats: [nvfp4], tolerance: 2x, from: baseline, reason: twice what FP8 adds}
waive: {determinism: It was built once.}
pr:
  commands:
    - {command: studygate check, result: passes}
