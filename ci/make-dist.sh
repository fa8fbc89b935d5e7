#!/bin/sh
# Packs a tree that `make install` has filled, with the libraries that its binary needs beyond glibc
# and their licences. `make dist` runs it, on Debian or Ubuntu.
# usage: ci/make-dist.sh STAGE ARCHIVE LOADED_LIBRARY
set -eu
stage=$1
licences=$stage/share/licenses

# Prints the package that holds a library. dpkg knows a file under /lib or under /usr/lib.
package_of() {
    file=$(realpath "$1")
    owner=$(dpkg-query --search "$file" 2>/dev/null || dpkg-query --search "${file#/usr}") || {
        echo "no package holds $file, so its licence is not known" >&2
        exit 1
    }
    echo "${owner%%: *}"
}

strip "$stage/bin/studygate"
libraries="$3 $(ldd "$stage/bin/studygate" "$3" | awk '$2 == "=>" { print $3 }' | sort -u)"
mkdir -p "$stage/lib/studygate" "$stage/libexec"
mv "$stage/bin/studygate" "$stage/libexec"
cat >"$stage/bin/studygate" <<'END'
#!/bin/sh
# The program finds its libraries in ../lib/studygate. Without /proc, as in a chroot, it must be told
# where it is.
self=$(readlink -f -- "$0")
LD_ORIGIN_PATH=${self%/*/*}/libexec exec "${self%/*/*}/libexec/studygate" "$@"
END
chmod +x "$stage/bin/studygate"
install -D -m 644 LICENSE "$licences/studygate/copyright"
# shellcheck source=/dev/null
echo "The files in lib/studygate/ are unchanged copies from these packages of $(. /etc/os-release && echo "$PRETTY_NAME").
\`apt-get source SOURCE=VERSION\` fetches the source of each.
" >"$licences/README"

for library in $libraries; do
    package=$(package_of "$library")
    case $package in libc6:*) continue ;; esac
    install -m 644 "$library" "$stage/lib/studygate"
    install -D -m 644 "/usr/share/doc/${package%:*}/copyright" "$licences/${package%:*}/copyright"
    dpkg-query --show --showformat \
        "${library##*/}: \${Package}, from \${source:Package}=\${source:Version}\n" "$package" >>"$licences/README"
done
# Debian's copyright files refer to these for the text of the GPL, the LGPL and the Apache licence.
cp -RL /usr/share/common-licenses "$licences"

tar --create --gzip --file "$2" --sort=name --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX \
    --directory "$(dirname "$stage")" "$(basename "$stage")"
sha256sum "$2"
