format: 1
family: unbuilt
title: Invented figures
recipe: {summary: None.}
hardware: {gpu: {device: GPU}}
variants: {fp16: {role: baseline}, fp8: {role: candidate}}
speed:
  metrics: {time: {better: lower}}
  rows: [{variant: fp16, time: 1}, {variant: fp8, failed: out of memory}]
rules: [{speedup: time}]
