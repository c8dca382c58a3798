#!/bin/sh
# Usage: compile.sh OUTPUT ARGUMENT...
# Builds a shared object from the library and a package's own C source. CC and CFLAGS are heeded.
set -eu
top=$(dirname "$0")/..
output=$1
shift
mkdir -p "$(dirname "$output")"
flags=$(grep '^-' "$top/lib/cflags")
optional=$(sed -n 's/^?//p' "$top/lib/cflags")
for flag in $optional; do
	if ${CC:-cc} -Werror "$flag" -c -xc /dev/null -o "$output" 2>/dev/null; then
		flags="$flags $flag"
	fi
done
rm -f "$output"
# Never unloaded, since other threads may still have a state to wipe.
# shellcheck disable=SC2086 # both hold several flags
exec ${CC:-cc} ${CFLAGS:-} $flags -D_GNU_SOURCE -shared -fPIC -pthread -fvisibility=hidden -I"$top" \
	-I"$top/include" -Wl,-z,now,-z,relro,-z,nodelete "$top/bindings/amalgamation.c" "$@" -o "$output"
