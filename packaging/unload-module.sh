# shellcheck shell=sh
# Part of both `make teardown` and the package's removal.
if [ -d /sys/module/fastrand ] && ! rmmod fastrand 2>/dev/null; then
	echo "A program is using the device, so fastrand stays loaded until the next boot."
fi
