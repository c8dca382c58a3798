#!/bin/bash
# Usage: host.sh check|setup|teardown VERSION MAKE-VARIABLE=VALUE...
# The steps of `make setup` and `make teardown` that change the running system.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
action=$1 version=$2
settings=("${@:3}")

fail() {
	echo "$*" >&2
	exit 1
}

check() {
	[ -z "$DESTDIR" ] || fail "This target changes the running system, so it takes no DESTDIR."
	[ -n "$SYSTEM_PREFIX" ] ||
		fail "PREFIX must be /usr/local or /usr: systemd and udev look nowhere else."
	[ -d /run/systemd/system ] ||
		fail "systemd is not running here. docs/install.md shows how to do without it."
	if dpkg-query -S /usr/lib/modules-load.d/fastrand.conf >/dev/null 2>&1; then
		fail "fastrand is installed from packages here: use apt to change it."
	fi
	[ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null || fail "There is no sudo here: run it as root."
}

# Takes every version but the one named out of DKMS, with its source.
remove_from_dkms_except() {
	local link old source
	for link in /var/lib/dkms/fastrand/*/source; do
		old=$(basename "$(dirname "$link")")
		if [ -L "$link" ] && [ "$old" != "$1" ]; then
			source=$(readlink "$link")
			dkms remove "fastrand/$old" --all
			[ "$source" != "/usr/src/fastrand-$old" ] || rm -rf "$source"
		fi
	done
}

setup() {
	local headers release
	make install "${settings[@]}"
	packaging/build-module.sh "$version" "$(uname -r)"
	for headers in /lib/modules/*/build/include; do
		release=$(basename "${headers%/build/include}")
		[ "$release" = "$(uname -r)" ] || packaging/build-module.sh "$version" "$release" ||
			echo "Linux $release will have no fastrand module." >&2
	done
	remove_from_dkms_except "$version"
	# Removing a version can take its successor's file of the same name with it.
	modinfo fastrand >/dev/null 2>&1 || dkms install --force "fastrand/$version"

	systemd-sysusers fastrand.conf
	# udev may have read the rule before there was a group, and rereads only what has changed.
	touch -c /usr{,/local}/lib/udev/rules.d/60-fastrand.rules
	udevadm control --reload
	systemctl daemon-reload
	systemctl enable fastrandd
	# shellcheck source=packaging/load-module.sh
	. packaging/load-module.sh
	[ -d /sys/module/fastrand ] || exit 1
	systemctl restart fastrandd
	echo "/dev/fastrand is ready and fastrandd is running. 'make teardown' undoes this."
}

teardown() {
	if systemctl cat fastrandd >/dev/null 2>&1; then
		systemctl disable --now fastrandd
	fi
	# shellcheck source=packaging/unload-module.sh
	. packaging/unload-module.sh
	remove_from_dkms_except none
	make uninstall "${settings[@]}"
	systemctl daemon-reload
	udevadm control --reload
	# shellcheck source=packaging/remove-user.sh
	. packaging/remove-user.sh
}

if [ "$action" != check ] && [ "$(id -u)" -ne 0 ]; then
	case $action in
	setup) steps="install the files, build the module with DKMS, load it and start fastrandd" ;;
	teardown) steps="stop fastrandd, unload the module, and remove the files and the user fastrand" ;;
	esac
	echo "Using sudo to $steps."
	exec sudo "$0" "$@"
fi
"$action"
