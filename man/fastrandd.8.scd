fastrandd(8)

# NAME

fastrandd - feed tested entropy to the fastrand module and serve its statistics

# SYNOPSIS

*fastrandd* [*--config* _FILE_] [*--listen* _ADDRESS_:_PORT_]...++
*fastrandd* *--check-config* [_FILE_]

# DESCRIPTION

At start and then every 30 seconds, *fastrandd* takes a batch of 1024 bytes from
each source, tests it, and writes it to _/dev/fastrand-ctl_. Every generator of
the module then reseeds before its next output. The built-in sources are
*getrandom*(2), RDSEED or RNDRRS, and _/dev/hwrng_; *fastrandd.conf*(5) adds
files, FIFOs and devices.

What is fed is added to the kernel's own randomness and never replaces it. The
device stays safe and working with a broken source, and with no daemon at all.

At start and then once an hour, it has the module repeat its self-tests. A module
too old for that is no fault.

A source that is blocked or slow delays no other. Reads go through an io_uring
that is restricted to reading, and the daemon then denies itself any other ring.
Where io_uring is forbidden, or older than Linux 5.15, it says so once and reads
with threads.

Nor is feeding or shutdown held up by a client, by a reader of the log or a
service manager that stalls, or by a reload from a file system that hangs.

The daemon stays in the foreground and logs to standard error. While the log is
not read it keeps the newest 256 lines, and later says how many it dropped. It
keeps the control node open, so stop it before unloading the module.

# OPTIONS

*-c*, *--config* _FILE_
	Read _FILE_, which must exist, in place of the default.

*--check-config* [_FILE_]
	Check the configuration, print the effective settings with the cutoffs of
	the health tests, and exit. Needs neither the module nor the sources.

*--listen* _ADDRESS_:_PORT_
	Serve the statistics over TCP as well, on a numeric address such as
	127.0.0.1:9746 or [::1]:9746. Port 0 picks a free port and logs it. May be
	given up to seven times. There is no authentication or encryption, and the
	counters reveal how much other users read.

*--socket* _PATH_
	The Unix socket. Its mode is 0660. Its group is the control node's when
	root runs the daemon, and otherwise the daemon's own.

*--stats-group* _NAME_
	A second group that may use the Unix socket, through an access control
	list. The default is *fastrand-stats*, if that group exists at start.

*--selftest-interval* _DURATION_
	The time between the module's self-tests, written as in
	*fastrandd.conf*(5). Default 1h. One that could not run is tried again
	within a minute.

*--control* _PATH_
	Where to write batches, in place of _/dev/fastrand-ctl_.

*--sysfs* _DIR_
	Where sysfs is mounted, in place of _/sys_.

*-h*, *--help*; *-V*, *--version*
	Print a summary, or the version, and exit.

# SOURCE STATES

*starting*
	The first batch has been asked for.

*ok*
	The last batch passed its tests.

*waiting*
	No whole batch came within an interval, or a FIFO has no writer.

*missing*
	There is no such file or hardware. This is normal, and not a failure. The
	source is looked for at every interval.

*exhausted*
	End of file.

*failed*
	A health test or a read failed, and none of that batch was fed. The next
	try is after one interval; the delay doubles with each failure up to
	*max_backoff*. Only a batch that passes a new start-up test ends the state:
	the end of the file, a device that vanishes and a reload do not. To give
	up on the source, disable it.

# STATISTICS

The socket speaks HTTP:

```
curl --unix-socket /run/fastrand/fastrandd.sock http://localhost/status
```

A connection gets one request, 16 KiB and 5 seconds. Each listening socket keeps
32 connections, and drops the oldest to admit another. Under a low limit on open
files it keeps fewer, so that the sources and the other sockets have theirs. All
clients together get a fifth of one processor. In names and paths, control
characters and invalid UTF-8 appear as \\xNN.

## /healthz

200 while the module is being fed. 503, with the reason, if the control node
refused the last batch, no source has delivered for three intervals and two
seconds, or a cipher has failed its self-test. A failed source among working ones
does not change the answer: *fastrand status --check* covers that too.

## /status

A JSON object, to which later versions may add members. Times are Unix seconds.
What has never happened, or cannot be read, is null.

*version*, *io*, *interval*
	The daemon's version; "io_uring" or "threads"; the interval in seconds.

*healthy*, *problem*
	As _/healthz_.

*reload_failed*
	Whether the last reload was refused.

*feeds*, *feed_errors*, *last_feed*
	Batches written, batches refused, and when the last was written.

*selftest*, *selftest_interval*
	How the daemon's last request for the module's self-tests ended: "passed",
	"failed", "unsupported" (an older module) or "error" (they could not run).
	The time between requests, in seconds.

*module*
	*loaded*, *version*, *generator*, *driver*, *builtin_driver*, *backend*,
	*clone_detection*, *clone_detection_level*, *clone_detection_source*,
	*clones*, *kernel_protection*, *selftest*, *last_selftest*,
	*generation*, *bytes*, *reads*, *last_reseed*, and *reseeds* by cause. See
	*fastrand*(4).

*sources*
	For each enabled source: *name*, *state*, *detail* (the reason for the
	state), *path*, *min_entropy*, *bytes* (fed), *failures*, *health_failures*
	(those of them that were failed tests) and *last_success*.

## /metrics

The same values in Prometheus's text format. A null has no sample. Clones are
not detected at level 0, detected once the kernel reports them at 1, and at once
at 2.

```
fastrand_module_loaded
fastrand_module_info{version, generator, driver, backend}
fastrand_bytes_total
fastrand_reads_total
fastrand_reseeds_total{cause}
fastrand_last_reseed_timestamp_seconds
fastrand_generation
fastrand_clone_detection
fastrand_clone_detection_level
fastrand_clone_detection_info{level, source}
fastrand_clones_total
fastrand_kernel_protection_info{by}
fastrand_selftest_failed
fastrand_last_selftest_timestamp_seconds

fastrand_daemon_info{version, io}
fastrand_daemon_healthy
fastrand_daemon_interval_seconds
fastrand_daemon_reload_failed
fastrand_daemon_feeds_total
fastrand_daemon_feed_errors_total
fastrand_daemon_last_feed_timestamp_seconds
fastrand_daemon_selftest_interval_seconds

fastrand_source_state{source, state}
fastrand_source_bytes_total{source}
fastrand_source_failures_total{source}
fastrand_source_health_failures_total{source}
fastrand_source_last_success_timestamp_seconds{source}
```

# SERVICE

*fastrandd.service* loads the module and runs the daemon as the user and group
fastrand, with a watchdog, no capability, no network and a system-call filter.
It can open the control node, _/dev/hwrng_ and no other hardware, and cannot see
_/home_, _/root_ or the system's _/tmp_. Another device needs a drop-in with
*DeviceAllow=*; see *systemd.resource-control*(5). *--listen* needs one that
lifts *PrivateNetwork=*, *RestrictAddressFamilies=* and *IPAddressDeny=*.

The udev rule gives the group fastrand the control node, the module's counters
and read access to _/dev/hwrng_. Members can also use the socket. The group
fastrand-stats can use the socket and nothing else.

# SIGNALS

*SIGHUP*
	Reload the configuration and try every source at once. A source whose
	settings are unchanged keeps its counters. If the file is bad, the running
	configuration stays.

*SIGTERM*, *SIGINT*
	Wipe what was gathered and exit with status 0, without waiting for any
	source. The last lines of the log wait at most a second for their reader.

# EXIT STATUS

*0*
	Stopped by a signal, or the configuration is good.

*1*
	A socket or another resource could not be had.

*2*
	A bad option or configuration.

*3*
	The control node could not be opened. Usually the module is not loaded.

# FILES

_/etc/fastrand/fastrandd.conf_
	The configuration. It need not exist.

_/run/fastrand/fastrandd.sock_
	The socket.

# SEE ALSO

*fastrand*(1), *fastrand*(4), *fastrandd.conf*(5), *rngd*(8)
