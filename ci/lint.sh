#!/bin/sh
# What `make lint` runs. The arguments are the compiler's flags.
set -eu
code=$(find src tests studies -name '*.[ch]' | sort)

echo "$code" | xargs clang-format --dry-run --Werror
find . -path ./build -prune -o \( -name '*.sh' -o -name '*.bash' -o -path ./.ci/run \) -print0 |
    xargs -0 shellcheck -x
ci/check-includes.sh
if grep -rnE 'GMutex|GRecMutex|GRWLock|GCond\b|G_LOCK' src; then
    echo "lint: use POSIX locks; ThreadSanitizer cannot see into GLib's" >&2
    exit 1
fi
sources=$(echo "$code" | grep '\.c$')
# CI's builds give gcc's warnings for the rest.
echo "$sources" | grep -vE '^(src|tests/unit)/' | xargs -P "$(nproc)" -n 4 gcc "$@" -Werror -fsyntax-only
# clang-tidy also reports clang's own warnings, as errors.
echo "$sources" | xargs -P "$(nproc)" -I {} clang-tidy --quiet {} -- "$@" -fno-caret-diagnostics
echo "lint: clean"
