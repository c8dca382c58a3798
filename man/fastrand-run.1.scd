fastrand-run(1)

# NAME

fastrand-run - run a program with its random bytes served by fastrand

# SYNOPSIS

*fastrand run* [_OPTION_]... [*--*] _PROGRAM_ [_ARGUMENT_]...

# DESCRIPTION

Preloads one library into _PROGRAM_ and all that it starts, and then becomes
_PROGRAM_, so that its signals and exit status are its own. It needs neither the
kernel module nor any privilege. The library serves two routes, from the calling
thread's generator of *libfastrand*(3):

libc
	*getrandom*(2), *getentropy*(3), *arc4random*(3), *arc4random_buf* and
	*arc4random_uniform*, with libc's flags and errors. A bad pointer other than
	NULL faults, as it does with the vDSO's *getrandom*.

OpenSSL
	*RAND_bytes* and *RAND_priv_bytes* of OpenSSL 3 and later, by the provider of
	*fastrand-openssl*(7). It is added once OpenSSL has read its own
	configuration, which is never changed or replaced.

A program that works without *run* works under it, with the same TLS policy and
the same FIPS module. Each process decides for itself, and in any doubt it is
left alone.

Once loaded, the library makes no system call but *getrandom* and the clocks, so
it works inside a sandbox. Hence its state is not locked in memory, it follows
the module only if that was loaded first, and beyond 256 busy threads the rest
draw from the kernel. For the same reason, in a process that CRIU has restored,
a child of a raw *clone*(2) can repeat its parent until the next clock tick.
*fork* and *\_Fork* never do.

# OPTIONS

*--report*
	When _PROGRAM_ ends, print on standard error how many calls and bytes each
	route served in it and its children, and why any process was left alone.
	_PROGRAM_ then runs as a child, to which signals are passed on. Counting costs
	some speed, and misses a program that is started as another user.

*--no-openssl*, *--no-preload*
	Leave out the OpenSSL route, or the libc route.

*-a*, *--algorithm* _NAME_
	Set *FASTRAND_ALGORITHM*. See *fastrand*(1).

# WHAT IS LEFT ALONE

A whole process
	In FIPS mode: the kernel's, a configuration that names OpenSSL's FIPS
	provider, a variable such as *OPENSSL_FORCE_FIPS_MODE*, or from the moment
	that a FIPS module is in use. With a sanitizer, or another library that
	replaces these calls; the caller's *LD_PRELOAD* is kept, and comes first. With
	another word size, another C library, or an older glibc than fastrand was
	built on. Under a seccomp filter that was added between *run* and the
	process's start. A static or set-user-ID program.

Its OpenSSL
	One older than 3.0. One with other providers than the default ones, or
	without the default. One whose configuration has a *random* line, or cannot be
	searched for one, as a pipe cannot. OpenSSL's own seeds always come from the
	kernel.

One call
	On a signal stack or a coroutine's, or near the end of the thread's own
	stack. With *GRND_RANDOM*. In a child of *\_Fork*.

Go programs, and others that make the system call themselves or read
_/dev/urandom_, are not served either.

# FILES

_PREFIX/lib/fastrand/_
	_libfastrand-preload.so_, and links to it that let the loader choose by word
	size. The command finds the folder from its own place, so a prefix may be
	moved; in the build folder it is _dropin/_. In a process that cannot read it,
	the loader says so on standard error, and the program runs without it.

# EXIT STATUS

That of _PROGRAM_; or 127 if it was not found, 126 if it could not be run, 2 for
wrong usage, and 1 for any other failure.

# EXAMPLES

See whether it helps:

```
$ fastrand run --report -- openssl rand -hex 16
```

For a service, put the command in front of its own, with *systemctl edit*:

```
[Service]
ExecStart=
ExecStart=fastrand run -- /usr/bin/node /srv/app/server.js
```

# SEE ALSO

*fastrand*(1), *fastrand-openssl*(7), *libfastrand*(3)
