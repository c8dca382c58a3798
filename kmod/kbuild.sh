#!/bin/sh
# Usage: kbuild.sh OUTPUT 'SOURCE-FOLDER...' MAKE ARGUMENT...
# Run by kmod/build.mk. Kbuild writes beside its sources, so it gets a tree of links to them.
set -eu
output=$1 sources=$2
shift 2

# Kbuild puts the path of its tree, unquoted, into rules and commands.
suits_kbuild() {
	case $1 in
	*[[:space:]:,=#%\$\"\'\`\\\(\)\;\&\|\<\>\*\?\[]*) return 1 ;;
	esac
}

mkdir -p "$output"
output=$(cd "$output" && pwd -P)
tree=$output
if ! suits_kbuild "$tree"; then
	tree=$(mktemp -d)
	trap 'rm -rf "$tree"' EXIT
	trap 'exit 1' HUP INT TERM
	if ! suits_kbuild "$tree"; then
		echo "Kbuild cannot work in a path with a space or such punctuation: set TMPDIR." >&2
		exit 1
	fi
fi

# Kbuild compiles every file that it finds, so no link may outlive its source.
find "$tree" -type l -exec rm {} +
for folder in $sources; do
	mkdir -p "$tree/$folder"
	cp -rsf "$PWD/$folder/"* "$tree/$folder"
done
ln -s "$PWD/kmod/Kbuild" "$tree/Kbuild"

# This project's userspace flags mean nothing to the kernel.
unset CFLAGS CPPFLAGS LDFLAGS
# A pipeline has the status of its last command, so make's own travels in a file.
rm -f "$tree/succeeded"
{ "$@" M="$tree" modules 2>&1 && touch "$tree/succeeded"; } | sed '/^Skipping BTF/d' >&2
[ -e "$tree/succeeded" ]
[ "$tree" = "$output" ] || cp "$tree"/*.ko "$output"
