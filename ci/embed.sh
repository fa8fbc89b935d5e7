#!/bin/sh
# Prints the C source that builds the given files into the binary (see src/base/asset.h).
set -eu
echo '#include "base/asset.h"'
index=0
for file; do
    echo "static const unsigned char asset${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done
echo 'const Asset built_in_assets[] = {'
index=0
for file; do
    echo "{\"$file\", (const char *)asset$index},"
    index=$((index + 1))
done
echo '{0, 0}};'
