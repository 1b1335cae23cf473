#!/bin/sh
# Names or installs the Debian packages that a job lacks: needs.sh check|install JOB ...
# `needs.sh lua` prints the name that pkg-config has for Lua 5.4.
set -eu

program() { command -v "$1" >/dev/null; }
present() { [ -e "$1" ]; }
library() { program pkg-config && pkg-config --exists "$1"; }
header() { echo "#include <$1>" | "${CC:-cc}" -E - >/dev/null 2>&1; }
certificates() { present /etc/ssl/certs/ca-certificates.crt || present /etc/pki/tls/certs || present /etc/ssl/cert.pem; }
debian() { dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed'; }
module() {
    for folder in /usr/share /usr/local/share /usr/lib /usr/lib64 /usr/local/lib /usr/lib/*-linux-* \
        /opt/homebrew/share /opt/homebrew/lib; do
        if [ -e "$folder/lua/5.4/$1" ]; then return 0; fi
    done
    return 1
}

# Debian's name, the BSDs', then that of Fedora and Homebrew.
lua_name() {
    for name in lua5.4 lua-5.4 lua; do
        if library "$name >= 5.4 $name < 5.5"; then echo "$name" && return; fi
    done
    echo lua5.4
}

missing=
# need PACKAGE TEST ARGUMENT. Where it can, the test looks for the thing itself, so other systems work too.
need() { "$2" "${3:-$1}" || missing="$missing $1"; }

action=$1
shift
if [ "$action" = lua ]; then lua_name && exit; fi
for job; do
    case $job in
    build)
        need gcc program "${CC:-cc}"
        need libc6-dev header stdio.h
        need pkg-config program
        need liblua5.4-dev library "$(lua_name)"
        need libcurl4-openssl-dev library libcurl
        need libmicrohttpd-dev library libmicrohttpd
        need libyaml-dev library yaml-0.1
        need libuv1-dev library libuv
        need libutf8proc-dev library libutf8proc
        need libicu-dev library icu-uc
        need libedit-dev library libedit
        need libsqlite3-dev library sqlite3
        need lua-cjson module cjson.so
        need lua-lpeg module lpeg.so
        need lua-argparse module argparse.lua
        need ca-certificates certificates
        ;;
    test)
        need lua-busted module busted.lua
        need lua-socket module socket.lua
        need parallel program
        need openssl program
        need python3 program
        need unzip program
        ;;
    lint)
        need clang-format program
        need clang-tidy program
        need lua-check program luacheck
        ;;
    fuzz)
        need clang program
        need libclang-rt-dev debian
        ;;
    browser) need chromium program ;;
    python) need python3-venv debian ;;
    deb) need dpkg-dev program dpkg-shlibdeps ;;
    *) echo "needs.sh: no job is called $job" >&2 && exit 2 ;;
    esac
done

[ -n "$missing" ] || exit 0
if [ "$action" = check ] || ! program apt-get; then
    echo "tevl needs these packages (Debian's names):$missing" >&2
    if program apt-get; then echo "Install them with: sudo apt-get install$missing" >&2; fi
    exit 1
fi
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing$missing"
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
