#!/usr/bin/env bash
# `make install`, `make deb`, `make dist` and `make wheel` give a studygate that works away from the checkout.
set -euo pipefail
if [[ $BUILD == *san ]]; then
    echo "skipped: a sanitizer's build is not for installing"
    exit 77
fi
fail() {
    echo "$*"
    exit 1
}
run_make() {
    env -u MAKEFLAGS make -s -C "$ROOT" BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" "$@"
}

run_make install DESTDIR="$PWD/a folder" PREFIX=/opt/sg
share="$PWD/a folder/opt/sg/share"
cmp "$share/studygate/schemas/study.schema.json" "$ROOT/schemas/study.schema.json"

MANWIDTH=200 man --warnings -l "$share/man/man1/studygate.1" >manual 2>warnings
[ ! -s warnings ] || fail "$(cat warnings)"
for text in 'pr validate' '--require ship' '--self-reviewed' 'EXIT STATUS' '$ studygate explain floor'; do
    grep -qFe "$text" manual || fail "the man page lacks $text"
done

in_bash() {
    # shellcheck disable=SC2016 # the inner shell expands these
    bash -c '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _studygate; echo "${COMPREPLY[*]}"' \
        "$share/bash-completion/completions/studygate" studygate "$@"
}
in_fish() {
    # shellcheck disable=SC2016
    HOME=$PWD fish -c 'source $argv[1]; complete -C $argv[2]' \
        "$share/fish/vendor_completions.d/studygate.fish" "studygate $*" | cut -f1 | sort | xargs
}
# zsh completes only at a terminal, so this shows what the file hands to zsh's own functions.
in_zsh() {
    # shellcheck disable=SC2016
    zsh -fc '_describe() { print -l $menu }; _arguments() { print -l -- $@ }
        words=("${@:2}"); CURRENT=$#words; complete() { source $1 }; complete $1' \
        zsh "$share/zsh/site-functions/_studygate" studygate "$@"
}
for shell in in_bash in_fish; do
    [ "$($shell che)" = check ] || fail "$shell: no command"
    [ "$($shell pr val)" = validate ] || fail "$shell: no subcommand"
    [ "$($shell pr validate --ev)" = --event ] || fail "$shell: no flag"
    [ "$($shell check --format j)" = json ] || fail "$shell: no value"
    [ "$($shell schema po)" = policy ] || fail "$shell: no operand"
done
in_zsh '' | grep '^check:Validate' >/dev/null || fail "zsh: no command"
in_zsh check - | grep -e '--format.*(text .*json.*)$' >/dev/null || fail "zsh: no flag"

run_make deb DEB_FOLDER="$PWD" >/dev/null
for library in libyaml libcjson libcmark libgit2 libglib libcsv; do
    [[ $(dpkg-deb --field ./*.deb Depends) == *$library* ]] || fail "the package does not need $library"
done
dpkg-deb --extract ./*.deb unpacked
cp "$ROOT/studies/openfold3.yaml" .
unpacked/usr/bin/studygate check openfold3.yaml >verdict
grep -q '^openfold3.yaml: no-ship, as recorded$' verdict
unpacked/usr/bin/studygate render openfold3.yaml >section
grep -q '^## FP8 quantization study (not shipped)$' section

# The archive runs from any folder, and takes nothing from the system but glibc.
run_make wheel DIST_FOLDER="$PWD" >/dev/null
name=studygate-$(studygate --version | cut -d' ' -f2)-$(uname -m)
tar -xzf "$name.tar.gz"
mv "$name" 'my tools'
ln -s "$PWD/my tools/bin/studygate" linked
./linked check openfold3.yaml | cmp - verdict
git init -q
echo "{format: 1, records: [openfold3.yaml]}" >studygate.yaml
git add studygate.yaml openfold3.yaml
git commit -qm Start
LD_DEBUG=libs ./linked diff --base HEAD >changes 2>loaded
grep -q 'calling init: .*my tools.*libgit2' loaded || fail "the archive's libgit2 is not loaded"
grep 'calling init' loaded | grep -v 'my tools' | grep -vE 'ld-linux|crash_watch|lib(c|m|resolv|dl|pthread|rt)\.so' &&
    fail "the archive lacks those libraries"
for library in 'my tools'/lib/studygate/*; do
    package=$(sed -n "s/^${library##*/}: \(.*\), from .*/\1/p" 'my tools/share/licenses/README')
    [ -s "my tools/share/licenses/$package/copyright" ] || fail "$library has no licence"
done

# pip puts the wheel's program on the path, with its own libraries, and takes all of it away again.
/usr/bin/python3 -m zipfile --list ./*.whl | grep '\.py' && fail "the wheel holds Python code"
/usr/bin/python3 -m venv --without-pip 'my env'
find 'my env' -type f | sort >before
pip=(/usr/bin/python3 -m pip --quiet --python 'my env/bin/python')
"${pip[@]}" install --no-index ./*.whl
PATH="$PWD/my env/bin" studygate check openfold3.yaml | cmp - verdict
PATH="$PWD/my env/bin" studygate compare "$ROOT"/docs/examples/llama.cpp/{f16,q8_0} >compared
grep -q 'q8_0' compared
ldd 'my env/bin/studygate' | grep 'libglib.*my env' >/dev/null || fail "the wheel's libraries are not used"
"${pip[@]}" uninstall --yes studygate
find 'my env' -type f | sort | cmp - before
