format: 1
family: odd
title: '=SUM(A1) "a, b" | <b> [x](y) `z`'
recipe: {summary: None.}
hardware: {gpu: {device: GPU}}
variants:
  fp16: {role: baseline}
  fp8: {role: candidate, decision: ship, override: Users asked for it.}
speed:
  metrics: {time: {better: lower}}
  rows: [{variant: fp16, time: 1.0996}, {variant: fp8, time: 1.0000}]
quality:
  metrics: {a: {better: lower}, b: {better: lower}, c: {better: lower}, d: {better: lower}}
  rows: [{variant: fp16, a: 1, b: 1, c: 1, d: 1}, {variant: fp8, a: 2, b: 2, c: 2, d: 2}]
rules: [{speedup: time}, {quality: a, tolerance: -1%}, {quality: b}, {quality: c}, {quality: d, limit: 1}]
