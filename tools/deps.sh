#!/bin/bash
# Usage: deps.sh [--check] PACKAGE:PROBE...
# Installs the Debian packages whose probe finds nothing. With --check, or without apt, only names
# them. A probe is NAME.pc (pkg-config), NAME.h (C header), NAME.py (Python module), NAME.so.N
# (shared library), /PATH or a command. cc and pkg-config stand for $CC and $PKG_CONFIG.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
compiler="${CC:-cc} ${CPPFLAGS:-} ${CFLAGS:-}"
pkg_config=${PKG_CONFIG:-pkg-config}

# The tools and their flags are shell text, as they are in make's recipes.
run_probe() {
	local -x LC_ALL=C
	case $1 in
	cc) echo 'int main(void) { return 0; }' | sh -c "$compiler -E -xc -" ;;
	pkg-config) sh -c "$pkg_config --version" ;;
	/*) [ -e "$1" ] ;;
	*.so.*) ldconfig -p | grep -F "$1" ;;
	*.pc) sh -c "$pkg_config --print-errors --exists ${1%.pc}" ;;
	*.h) echo "#include <$1>" | sh -c "$compiler -E -xc -" ;;
	*.py) "${PYTHON:-python3}" -c "import ${1%.py}" ;;
	*) command -v "$1" ;;
	esac
}

# Whether the error $2 of the probe $1 is one that its package would mend.
is_absent() {
	case $1 in
	/*) true ;;
	cc) [ "${CC:-cc}" = cc ] && ! command -v cc >/dev/null ;;
	pkg-config) [ "$pkg_config" = pkg-config ] && ! command -v pkg-config >/dev/null ;;
	*.pc) is_absent pkg-config || [[ $2 =~ Package\ \'?"${1%.pc}"\'?\ (was\ )?not\ found ]] ;;
	*.h) is_absent cc || [[ $2 == *" $1: No such file"* || $2 == *"'$1' file not found"* ]] ;;
	*) true ;;
	esac
}

check_only=false
if [ "${1:-}" = --check ]; then
	check_only=true
	shift
fi

declare -A missing=()
errors=
for need in "$@"; do
	probe=${need#*:}
	if error=$(run_probe "$probe" 2>&1 >/dev/null); then
		continue
	fi
	if ! is_absent "$probe" "$error"; then
		case $probe in
		cc | *.h) echo "'$compiler' failed on the probe for $probe:" ;;
		*) echo "'$pkg_config' failed on the probe for $probe:" ;;
		esac >&2
		echo "$error" >&2
		exit 1
	fi
	missing[${need%%:*}]=$probe
	[[ $probe == /* || ($probe != *.h && $probe != *.pc) ]] || errors+=${error%%$'\n'*}$'\n'
done
[ ${#missing[@]} -gt 0 ] || exit 0

# With a sysroot or another target, a package may be installed and yet not be found.
if $check_only || ! command -v apt-get >/dev/null; then
	printf %s "$errors" >&2
fi
if ! command -v apt-get >/dev/null; then
	echo "Install these with your package manager, then try again:" >&2
	for package in "${!missing[@]}"; do
		echo "  ${missing[$package]} (Debian calls the package $package)" >&2
	done
	exit 1
fi
if $check_only; then
	echo "Missing: ${!missing[*]}. 'make deps' installs them." >&2
	exit 1
fi

as_root=()
if [ "$(id -u)" -ne 0 ]; then
	if ! command -v sudo >/dev/null; then
		echo "There is no sudo here. As root, run: apt-get install ${!missing[*]}" >&2
		exit 1
	fi
	as_root=(sudo)
fi
echo "Installing${as_root[*]:+ through sudo}: ${!missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
	apt-get install -qq -y --no-install-recommends "${!missing[@]}" >/dev/null
