#!/bin/bash
# Usage: dist.sh FOLDER NAME
# Writes FOLDER/NAME.tar.gz and SHA256SUMS, and with SIGN_KEY set, SHA256SUMS.asc.
# The tarball depends only on the sources and the last commit's time. Unpacked, it makes itself again.
set -euo pipefail
export LC_ALL=C
folder=$1 name=$2

if [ -e .git ]; then
	: "${SOURCE_DATE_EPOCH:=$(git log -1 --format=%ct)}"
	sources() { git ls-files -z; }
	git diff --quiet HEAD || echo "Note: the tarball includes changes that are not committed." >&2
else
	: "${SOURCE_DATE_EPOCH:=$(stat -c %Y VERSION)}"
	sources() {
		local file
		find . \( -path ./build -o -name __pycache__ -o -type d -exec test {} -ef "$BUILD" \; \) \
			-prune -o ! -type d -print0 | while read -rd '' file; do printf '%s\0' "${file#./}"; done
	}
fi

mkdir -p "$folder"
rm -f "$folder"/{SHA256SUMS,SHA256SUMS.asc,fastrand-*.tar.gz}
sources | sort -z | tar --create --null --files-from=- --format=ustar --hard-dereference \
	--transform="s|^|$name/|S" --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
	--mode=u+rw,go=rX | gzip -9n >"$folder/partial"
mv "$folder/partial" "$folder/$name.tar.gz"
(cd "$folder" && sha256sum "$name.tar.gz" >SHA256SUMS)
if [ -n "$SIGN_KEY" ]; then
	gpg --local-user "$SIGN_KEY" --armor --detach-sign "$folder/SHA256SUMS"
fi
ls -d "$folder"/*
