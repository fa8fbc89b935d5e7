format: 1
family: example
title: What one number would lose
recipe: {summary: Invented figures.}
hardware: {gpu: {device: GPU}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate}
quality:
  metrics:
    score: {better: higher, ideal: 1}
  rows: {file: "q[1].csv"}
waive: {determinism: An example.}
