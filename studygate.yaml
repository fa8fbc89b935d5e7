format: 1
records: [studies/*.yaml]
readme: studies/{family}/README.md
plot: true
