#!/bin/bash
# Usage: rpm.sh TARBALL FOLDER
# Builds the RPM packages in FOLDER, which it empties first.
set -euo pipefail
umask 022
rm -rf "$2"
mkdir -p "$2/SOURCES"
folder=$(realpath "$2")
cp "$1" packaging/{load,unload}-module.sh "$folder/SOURCES"

# Where another package manager rules, rpm's database knows of nothing that is installed.
options=()
rpm -q --quiet rpm 2>/dev/null || options=(--nodeps)
# Debian's copy of this script names sh, and needs bash.
options+=(-D '__brp_compress bash %{_rpmconfigdir}/brp-compress %{?_prefix}')
# The calling make's variables, BUILD among them, must not reach the one inside.
env -i PATH="$PATH" HOME="${HOME:-/}" rpmbuild -bb --quiet "${options[@]}" -D "_topdir $folder" \
	-D "fastrand_version $(cat VERSION)" -D "_smp_mflags -j$JOBS" \
	-D '_build_name_fmt %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm' -D "_rpmdir $folder" \
	packaging/fastrand.spec
rm -rf "${folder:?}"/*/
ls "$folder"/*.rpm
