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
  entry: studygate readme
  language: system
  pass_filenames: false
  always_run: true
- id: studygate-lint
  name: studygate lint
  description: Check the Markdown files that are being committed.
  entry: studygate lint --
  language: system
  types: [markdown]
