#!/usr/bin/env bash
# The READMEs, plots and index under studies/ are golden files: `make golden` rewrites them.
set -euo pipefail
cp -R "$ROOT/studies" "$ROOT/studygate.yaml" .
studygate readme --check
"$ROOT/ci/refresh-studies.sh" studygate
diff -ru "$ROOT/studies" studies
studygate lint studies/README.md studies/*/README.md
