#!/bin/sh
# Installs what studygate needs from Debian's or Ubuntu's packages, unless it is there already.
# usage: ci/install-packages.sh [build|test|lint]    (each includes the one before)
set -eu

build="gcc make pkg-config libc6-dev libglib2.0-dev libyaml-dev libcjson-dev libcmark-dev
    libgit2-dev libcsv-dev"
test="libcmocka-dev cmark-gfm git hyperfine python3 python3-pip python3-jsonschema python3-yaml
    pre-commit curl git-lfs dpkg-dev man-db zsh fish"
lint="clang clang-format clang-tidy shellcheck"

case ${1:-build} in
build) wanted=$build ;;
test) wanted="$build $test" ;;
lint) wanted="$build $test $lint" ;;
*)
    echo "usage: $0 [build|test|lint]" >&2
    exit 2
    ;;
esac

set --
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}
echo "Installing $*"
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
