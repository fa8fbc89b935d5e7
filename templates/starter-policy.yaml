# The project's thresholds, for all its studies. Save this as studygate.yaml in the repository's root.
format: 1

# What `studygate check` reads when it is given no path.
records: [studies/*.yaml]

# Where a study's section goes, unless its record names a README.
readme: studies/{family}/README.md

# These are the defaults. A rule that sets another value must give a reason.
thresholds:
  min: 1.10x       # the least gain in speed
  tolerance: 1%    # how much worse than the floor quality may be
  builds: 2        # how many builds must agree
  # proof: interval  # the whole 95% interval must pass; a single number is not enough

# Thresholds for some metrics, by id or pattern. Later entries win.
# metrics:
#   size: {min: 1.5x}
#   "*_drop": {limit: 1}

# Thresholds for some number formats, by a pattern for recipe.weights.format. The first match counts.
# formats:
#   nvfp4:
#     against: fp8*  # only when it is compared with an FP8 variant
#     thresholds: {min: 0.8x, tolerance: 2x, from: baseline}

# How much must be measured. These are the defaults.
# coverage:
#   quality: every     # on every device; or one
#   determinism: one   # builds are compared on one device; or every, or optional

# Devices that every candidate must be judged on.
# require: {devices: [B200, B300]}

# Make a doubt, a warning or a note fail the check. `studygate explain CODE` says what each means.
# severity: {overridden: error}

# When you raise the bar, older records can keep theirs.
# earlier: [{before: 2026-10-01, thresholds: {min: 1.05x}}]
