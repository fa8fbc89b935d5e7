# Each hook runs the studygate that is on PATH. The first two take the studies that a commit
# touches, which studygate knows better than a list of files does: a change to the policy or to a
# benchmark's output can alter any of them. With nothing staged, as in CI, they take all.
- id: studygate-check
  name: studygate check
  description: Validate the touched study records and apply the ship rules.
  entry: >-
    sh -c 'base=${PRE_COMMIT_FROM_REF:-HEAD}; git diff --cached --quiet "$base" -- 2>/dev/null;
    [ $? = 1 ] && set -- --since "$base" "$@";
    studygate check "$@"' sh
  language: system
  pass_filenames: false
  always_run: true
- id: studygate-readme
  name: studygate readme
  description: Bring each touched study's README section up to date.
  # pre-commit notices a file that a hook changes, but not one that it creates.
  entry: >-
    sh -c 'base=${PRE_COMMIT_FROM_REF:-HEAD}; git diff --cached --quiet "$base" -- 2>/dev/null;
    [ $? = 1 ] && set -- --since "$base" "$@";
    studygate readme --check "$@" >/dev/null 2>&1 || { studygate readme "$@"; exit 1; }' sh
  language: system
  pass_filenames: false
  always_run: true
- id: studygate-lint
  name: studygate lint
  description: Check the Markdown files that are being committed.
  entry: studygate lint --
  language: system
  types: [markdown]
