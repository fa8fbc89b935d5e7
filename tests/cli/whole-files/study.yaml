format: 1
family: example
title: Invented figures
recipe: {}
hardware: {g: {device: G1}}
workloads: {batch-8: {}}
variants: {fp16: {role: baseline}, fp8: {role: candidate}}
speed:
  method: {timer: clock, includes: all, synchronized: true, interleaved: true}
  metrics: {t: {unit: us, better: lower}}
  rows: {file: t.csv, columns: {variant: Format, workload: Batch, t: Time (ms)}}
rules: [{speedup: t}]
waive: {quality: An example., determinism: An example.}
