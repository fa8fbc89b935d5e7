#!/bin/sh
# Packs a tree that `make install PREFIX=/usr` has filled. `make deb` runs it.
# usage: ci/make-deb.sh STAGE VERSION OUTPUT_FOLDER LOADED_LIBRARY
set -eu
stage=$(cd "$1" && pwd)
architecture=$(dpkg --print-architecture)

strip "$stage/usr/bin/studygate"
gzip -9n "$stage/usr/share/man/man1/studygate.1"
install -m 644 LICENSE "$stage/usr/share/doc/studygate/copyright"
# Debian's zsh looks here, and not in site-functions.
mv "$stage/usr/share/zsh/site-functions" "$stage/usr/share/zsh/vendor-completions"

# dpkg-shlibdeps insists on a source package's folder.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
mkdir "$scratch/debian"
: >"$scratch/debian/control"
depends=$(cd "$scratch" && dpkg-shlibdeps -O "$stage/usr/bin/studygate" 2>log) || {
    cat "$scratch/log" >&2
    exit 1
}

loaded=$(dpkg-query --search "$(realpath "$4")")

mkdir -m 755 "$stage/DEBIAN"
cat >"$stage/DEBIAN/control" <<END
Package: studygate
Version: $2
Architecture: $architecture
Maintainer: The studygate authors <${DEBEMAIL:-studygate@example.invalid}>
Installed-Size: $(du -sk "$stage/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}, ${loaded%%:*}
Section: devel
Priority: optional
Description: ship/no-ship gate for reduced-precision model studies
 Validates a YAML record of measurements, applies rules on speedup, quality
 and determinism, and keeps a README section and a pull request true to it.
END
chmod -R u=rwX,go=rX "$stage"
dpkg-deb --root-owner-group --build "$stage" "$3/studygate_$2_$architecture.deb"
