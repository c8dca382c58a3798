#!/bin/sh
# Usage: build-module.sh VERSION KERNEL-RELEASE
# Has DKMS build and install the module afresh: the source may have changed while the version did not.
set -eu
module=fastrand/$1 release=$2

# DKMS 2.8 ignores `build --force`, and keeps what it built before.
case $(dkms status "$module" -k "$release" 2>/dev/null) in
*": built"* | *": installed"*) dkms unbuild "$module" -k "$release" ;;
esac
dkms build "$module" -k "$release"
dkms install --force "$module" -k "$release"
