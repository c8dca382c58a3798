# shellcheck shell=sh
# Removes the user fastrand and both groups. Part of both `make teardown` and the package's purge.
if getent group fastrand >/dev/null; then
	# What udev gave to the group must not pass to the next one that gets its number.
	for file in /dev/hwrng /dev/fastrand-ctl /sys/class/misc/fastrand/counters/*; do
		if [ "$(stat -c %G "$file" 2>/dev/null)" = fastrand ]; then
			chgrp root "$file"
			chmod g= "$file"
		fi
	done
fi
if getent passwd fastrand >/dev/null; then
	userdel fastrand || echo "The user fastrand could not be removed." >&2
fi
for group in fastrand fastrand-stats; do
	if getent group "$group" >/dev/null; then
		groupdel "$group" || echo "The group $group could not be removed." >&2
	fi
done
