#!/usr/bin/env bash
# Any number of threads gives the same diff. `make test-threads` runs this under ThreadSanitizer.
set -euo pipefail
git init -q
for copy in 1 2 3 4; do cp -R "$ROOT/studies" "copy$copy"; done
echo "{format: 1, records: ['copy*/*.yaml']}" >studygate.yaml
git add -A
git commit -qm Studies
git gc -q
echo "{format: 1, records: ['copy*/*.yaml'], thresholds: {min: 9x}}" >studygate.yaml
find copy1 copy2 -name '*.yaml' -o -name '*.csv' | while read -r file; do echo >>"$file"; done
rm -r copy4
for jobs in 1 7; do studygate diff --jobs $jobs >".git/out$jobs"; done
cmp .git/out1 .git/out7
grep -q 'flips from ship to no-ship' .git/out7
grep -q 'copy4.*removed' .git/out7
