# Each hook runs the studygate that is on PATH. The first two read every record of the policy,
# since a change to the policy or to a benchmark's output can alter any of them.
- id: studygate-check
  name: studygate check
  description: Validate the study records and apply the ship rules.
  entry: studygate check
  language: system
  pass_filenames: false
  always_run: true
- id: studygate-readme
  name: studygate readme
  description: Bring each study's README section up to date.
  # pre-commit notices a file that a hook changes, but not one that it creates.
  entry: sh -c 'studygate readme --check "$@" >/dev/null 2>&1 || { studygate readme "$@"; exit 1; }' sh
  language: system
  pass_filenames: false
  always_run: true
- id: studygate-lint
  name: studygate lint
  description: Check the Markdown files that are being committed.
  entry: studygate lint --
  language: system
  types: [markdown]
