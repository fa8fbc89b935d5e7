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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # The base commit, and the commit that each study measured.
          fetch-depth: 0
          persist-credentials: false
          # Set this if evidence is kept in Git LFS.
          lfs: false
      - uses: OWNER/studygate/ci/action@COMMIT
        with:
          # A pull request is judged on the studies that it touches. A push checks them all.
          scope: touched
