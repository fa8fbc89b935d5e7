format: 1
records: [small.yaml]
readme: README.md
plot: true
