#!/bin/sh
# Usage: install.sh install|uninstall PART...
# Run by make, which sets the folders. Each part lists its files once, for both directions.
# It keeps to POSIX tools, so that installing the library needs nothing more.
set -eu
umask 022
action=$1
shift

fail() {
	echo "$*" >&2
	exit 1
}

# put MODE SOURCE PATH
put() {
	# Removed first, so that a running program keeps the file that it has mapped.
	rm -f "$DESTDIR$3"
	[ "$action" = install ] || return 0
	mkdir -p "$DESTDIR${3%/*}"
	cat "$2" >"$DESTDIR$3"
	chmod "$1" "$DESTDIR$3"
}

# put_text TEXT PATH
put_text() {
	printf '%s\n' "$1" | put 644 - "$2"
}

# put_template SOURCE FOLDER
put_template() {
	text=$(packaging/fill-in.sh "$1")
	put_text "$text" "$2/$(basename "$1" .in)"
}

# put_link TARGET PATH
put_link() {
	rm -f "$DESTDIR$2"
	[ "$action" = uninstall ] || ln -s "$1" "$DESTDIR$2"
}

put_manuals() {
	for section; do
		for source in man/*."$section".scd; do
			[ -e "$source" ] || continue
			page=$(basename "$source" .scd)
			put 644 "$BUILD/man/$page" "$MANDIR/man$section/$page"
		done
	done
}

put_configuration() {
	shipped=systemd/fastrandd.conf path=$SYSCONFDIR/fastrand/fastrandd.conf
	if [ -L "$DESTDIR$path" ] || { [ -e "$DESTDIR$path" ] && ! cmp -s $shipped "$DESTDIR$path"; }; then
		echo "Keeping your $DESTDIR$path."
	elif [ "$action" = uninstall ]; then
		rm -f "$DESTDIR$path"
		rmdir "$DESTDIR$SYSCONFDIR/fastrand" 2>/dev/null || true
	elif [ ! -e "$DESTDIR$path" ]; then
		put 644 $shipped "$path"
	fi
}

put_module_source() {
	folder=$DKMSDIR/fastrand-$VERSION
	# Kbuild compiles every file that it finds, so none may remain from before.
	rm -rf "${DESTDIR}${folder:?}"
	[ "$action" = install ] || return 0
	put 644 packaging/module.mk "$folder/Makefile"
	put 644 packaging/module.kbuild "$folder/Kbuild"
	for file in VERSION dkms.conf tools/mk/common.mk include/fastrand_ioctl.h kmod/Kbuild \
		kmod/kbuild.sh kmod/build.mk kmod/*.[ch] core/*.[ch] core/*/*.[ch]; do
		put 644 "$file" "$folder/$file"
	done
}

print_unit() {
	file='' option=''
	if [ "$SYSCONFDIR" != /etc ]; then
		file=" $SYSCONFDIR/fastrand/fastrandd.conf"
		option=" --config$file"
	fi
	sed -e "s|^ExecStart=fastrandd|&$option|" -e "s|^ExecReload=fastrandd --check-config|&$file|" \
		-e "s|^\(Exec[A-Za-z]*=\)fastrandd|\1$SBINDIR/fastrandd|" systemd/fastrandd.service
}

leaves_out_manuals() {
	[ "$action" = install ] && ! command -v scdoc >/dev/null
}

part_library() {
	put_template lib/fastrand.pc.in "$LIBDIR/pkgconfig"
	for template in lib/*.cmake.in; do
		put_template "$template" "$LIBDIR/cmake/fastrand"
	done
	[ "$action" = install ] || rmdir "$DESTDIR$LIBDIR/cmake/fastrand" 2>/dev/null || true
	put 644 "$BUILD/libfastrand.a" "$LIBDIR/libfastrand.a"
	put 755 "$BUILD/$LIB_SONAME" "$LIBDIR/$LIB_SONAME"
	put_link "$LIB_SONAME" "$LIBDIR/libfastrand.so"
	for header in include/*; do
		put 644 "$header" "$INCLUDEDIR/${header#include/}"
	done
	if leaves_out_manuals; then
		echo "Leaving out the manual pages, which need scdoc."
		return
	fi
	put_manuals 3
	grep -o 'fastrand_[a-z0-9_]*' lib/libfastrand.map | while read -r name; do
		put_link libfastrand.3 "$MANDIR/man3/$name.3"
	done
}

# `fastrand run` finds this folder from where the command is.
put_dropin() {
	DROPINDIR=${BINDIR%/*}/lib/fastrand
	export DROPINDIR
	put 644 "$BUILD/dropin/libfastrand-preload.so" "$DROPINDIR/libfastrand-preload.so"
	for path in "$BUILD"/dropin/preload-*.so "$DESTDIR$DROPINDIR"/preload-*.so; do
		name=${path##*/}
		if [ -L "$BUILD/dropin/$name" ]; then
			put_link libfastrand-preload.so "$DROPINDIR/$name"
		elif [ "$action" = uninstall ] || [ -e "$BUILD/dropin/$name" ]; then
			put 644 "$BUILD/dropin/$name" "$DROPINDIR/$name"
		fi
	done
	if [ "$action" = uninstall ] || [ -e "$BUILD/dropin/fastrand.so" ]; then
		put 644 "$BUILD/dropin/fastrand.so" "$DROPINDIR/fastrand.so"
		for template in dropin/*.cnf.in; do
			put_template "$template" "$DROPINDIR"
		done
	fi
	[ "$action" = install ] || rmdir "$DESTDIR$DROPINDIR" 2>/dev/null || true
}

part_command() {
	put 755 "$BUILD/fastrand" "$BINDIR/fastrand"
	put 644 cli/fastrand.bash "$DATADIR/bash-completion/completions/fastrand"
	put_dropin
	leaves_out_manuals || put_manuals 1 7
}

part_system() {
	put 755 "$BUILD/fastrandd" "$SBINDIR/fastrandd"
	unit=$(print_unit)
	put_text "$unit" "$PREFIX/lib/systemd/system/fastrandd.service"
	for file in systemd/fastrand-*; do
		put 644 "$file" "$PREFIX/lib/systemd/system/${file#systemd/}"
	done
	put 644 systemd/60-fastrand.rules "$PREFIX/lib/udev/rules.d/60-fastrand.rules"
	put 644 systemd/fastrand.modules-load "$PREFIX/lib/modules-load.d/fastrand.conf"
	put 644 systemd/fastrand.sysusers "$PREFIX/lib/sysusers.d/fastrand.conf"
	put_manuals 4 5 8
	put_configuration
	put_module_source
}

for name in PREFIX BINDIR SBINDIR LIBDIR INCLUDEDIR DATADIR MANDIR SYSCONFDIR DKMSDIR; do
	eval "folder=\$$name"
	case $folder in
	*[[:space:]\"\'\\\|\&\$%#\;]*)
		fail "$name=$folder has a character that a unit, a pkg-config or a CMake file cannot hold."
		;;
	/*) ;;
	*) fail "$name must be an absolute path, not '$folder'." ;;
	esac
done
# shellcheck disable=SC3013 # -ef is in POSIX since 2024, and in every shell before that
if [ "$action $*" = "uninstall library command system" ] && [ -z "$DESTDIR" ] &&
	[ "/var/lib/dkms/fastrand/$VERSION/source" -ef "$DKMSDIR/fastrand-$VERSION" ]; then
	fail "DKMS still uses the installed source: run 'make teardown' instead."
fi

for part; do
	"part_$part"
done
if [ -z "$DESTDIR" ] && [ -n "$SYSTEM_PREFIX" ] && [ "$(id -u)" -eq 0 ] &&
	[ -e /etc/ld.so.cache ]; then # musl has no such cache
	PATH=$PATH:/usr/sbin:/sbin ldconfig
fi
if [ "$action" = install ]; then
	echo "Installed into $DESTDIR$PREFIX."
	case :$PATH: in
	*:$BINDIR:*) ;;
	*) [ -n "$DESTDIR" ] || [ "$*" = library ] ||
		echo "For the command to be found, run: export PATH=$BINDIR:\$PATH" ;;
	esac
fi
