format: 1
records: ["studies/**/*.yaml"]
