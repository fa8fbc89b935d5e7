# Copy this to .github/workflows/studies.yml, and name your copy of studygate in the last step.
name: Studies

on:
  pull_request:
    # Without the last two, a corrected description or a finished draft is not checked again.
    types: [opened, synchronize, reopened, edited, ready_for_review]
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: studies-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  studygate:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          # The base commit, and the commit that each study measured.
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/studygate/ci/action@COMMIT
        with:
          # The policy is read from this commit, so a pull request cannot loosen its own gate.
          base: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
