name: studygate
description: >-
  Applies the ship rules to every study, and fails when a README, a pull request's description or
  the source code has drifted from the measurements.
inputs:
  base:
    description: >-
      The commit whose studygate.yaml is the policy. When it is empty, as in a push, the
      checkout's own policy applies.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  description:
    description: >-
      What is checked of a pull request's description. "results": the template, and the results of
      each study that the pull request changes. "template": the template alone. Or "off".
    default: results
  stale:
    description: >-
      "strict" fails when a study's source has changed or cannot be compared, "allow-unknown" only
      when it has changed. Or "off".
    default: strict
  lint:
    description: '"changed" lints the Markdown files that differ from the base. Or "off".'
    default: changed
runs:
  using: composite
  steps:
    - name: Build studygate, unless it is on PATH
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh"'
    - name: Gate the studies
      shell: bash
      env:
        STUDYGATE_BASE: ${{ inputs.base }}
        STUDYGATE_DESCRIPTION: ${{ inputs.description }}
        STUDYGATE_STALE: ${{ inputs.stale }}
        STUDYGATE_LINT: ${{ inputs.lint }}
      run: '"$GITHUB_ACTION_PATH/gate.sh"'
