#!/bin/sh
# Rewrites what is generated under studies/: the family READMEs, their plots and the index.
# usage: ci/refresh-studies.sh BINARY
set -eu
"$1" readme
index=$("$1" index --relative-to studies)
cat >studies/README.md <<END
# Studies

\`studygate index\` wrote this table. Each family's folder has its README, with the source of its figures.

$index
END
