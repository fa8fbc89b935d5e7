name: studygate
description: >-
  Applies the ship rules to the studies, and fails when a README, a pull request's description or
  the source code has drifted from the measurements.
inputs:
  base:
    description: >-
      The commit that a change is compared with. When it is empty, as in a push, every study is
      checked.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  scope:
    description: '"touched" checks the studies that the change touches, and "all" every study.'
    default: touched
  description:
    description: >-
      What is checked of a pull request's description. "results": the template, and the results of
      each study that the pull request changes. "template": the template alone. Or "off".
    default: results
  stale:
    description: >-
      "strict" fails when a study's source has changed or cannot be compared, "allow-unknown" only
      when it has changed. "named" is strict with the studies that have source.paths. Or "off".
    default: strict
  lint:
    description: '"changed" lints the Markdown files that differ from the base. Or "off".'
    default: changed
  archive:
    description: >-
      The URL of an archive that "make dist" packed. It is used in place of building studygate.
    default: ""
  archive-sha256:
    description: The archive's SHA-256, as sha256sum prints it. An archive needs it.
    default: ""
runs:
  using: composite
  steps:
    - name: Install studygate
      shell: bash
      env:
        STUDYGATE_ARCHIVE: ${{ inputs.archive }}
        STUDYGATE_ARCHIVE_SHA256: ${{ inputs.archive-sha256 }}
      run: '"$GITHUB_ACTION_PATH/install.sh"'
    - name: Gate the studies
      shell: bash
      env:
        STUDYGATE_BASE: ${{ inputs.base }}
        STUDYGATE_SCOPE: ${{ inputs.scope }}
        STUDYGATE_DESCRIPTION: ${{ inputs.description }}
        STUDYGATE_STALE: ${{ inputs.stale }}
        STUDYGATE_LINT: ${{ inputs.lint }}
      run: '"$GITHUB_ACTION_PATH/gate.sh"'
