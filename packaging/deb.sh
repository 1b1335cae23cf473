#!/bin/sh
# Builds a Debian package from a tree that `make install` filled: deb.sh TREE VERSION OUTPUT_FOLDER
set -eu
tree=$(realpath "$1") version=$2 output=$3
strip --strip-unneeded "$tree/usr/bin/tevl"
gzip -9n "$tree/usr/share/man/man1/tevl.1"
mv "$tree/usr/share/doc/tevl/LICENSE" "$tree/usr/share/doc/tevl/copyright"

# dpkg-shlibdeps works out the C libraries, and wants to stand in a source package to do it.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/debian" && touch "$scratch/debian/control"
libraries=$(cd "$scratch" && dpkg-shlibdeps -O "$tree/usr/bin/tevl" 2>/dev/null | sed -n 's/^shlibs:Depends=//p')
[ -n "$libraries" ] || { echo "dpkg-shlibdeps found no libraries" >&2 && exit 1; }

mkdir -m 755 "$tree/DEBIAN"
cat >"$tree/DEBIAN/control" <<CONTROL
Package: tevl
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${MAINTAINER:-tevl maintainers <tevl@localhost>}
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: $libraries, lua-cjson, lua-lpeg, lua-argparse, ca-certificates
Recommends: unzip
Section: devel
Priority: optional
Description: evaluate a language model's tool use and honesty
 tevl tells whether a language model uses tools correctly, and whether it
 tells the truth when a tool fails. Suites, faults and probes are Lua scripts.
CONTROL
dpkg-deb --root-owner-group --build "$tree" "$output"
