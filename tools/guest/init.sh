#!/bin/sh
# A guest's first process. It runs the host's commands, which arrive on the second serial port
# as one line of base64 each, and answers with the exit status and the output in base64.
# With next_init=PATH on the kernel's command line, that program then takes over as process 1.

/bin/busybox --install -s /busybox
export PATH=/usr/bin:/usr/sbin:/busybox HOME=/root
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
ln -s /proc/self/fd /dev/fd
ln -s /proc/self/fd/0 /dev/stdin
ln -s /proc/self/fd/1 /dev/stdout
ip link set lo up

serve() {
	stty raw -echo 115200
	echo "0 "
	while read -r request; do
		echo "$request" | base64 -d >/.agent/script
		# A new file each time, since a background job may still hold the last one.
		rm -f /.agent/output
		sh -e /.agent/script </dev/null >/.agent/output 2>&1
		echo "$? $(base64 -w 0 /.agent/output)"
	done
}

for port in /dev/ttyS1 /dev/ttyS0; do
	stty -F $port >/dev/null 2>&1 && break
done
if [ -n "${next_init:-}" ]; then
	serve <>"$port" >&0 &
	exec "$next_init"
fi
# In the foreground, since everything that a background job starts ignores Ctrl-C. In a subshell,
# since process 1 gets SIGCHLD for every orphan, and BusyBox's `read` then drops what it has read.
(serve <>"$port" >&0)
