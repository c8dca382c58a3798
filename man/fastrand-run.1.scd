fastrand-run(1)

# NAME

fastrand-run - run a program with its random bytes served by fastrand

# SYNOPSIS

*fastrand run* [_OPTION_]... [*--*] _PROGRAM_ [_ARGUMENT_]...

# DESCRIPTION

Turns on two things for _PROGRAM_ and all that it starts, and then becomes
_PROGRAM_, so that its signals and exit status are its own. Neither needs the
kernel module or any privilege.

The provider
	Serves OpenSSL 3's *RAND_bytes* and *RAND_priv_bytes*. See
	*fastrand-openssl*(7).

The preloaded library
	Serves *getrandom*(2), *getentropy*(3), *arc4random*(3), *arc4random_buf* and
	*arc4random_uniform*, with libc's flags and errors. A bad pointer other than
	NULL faults, where the system call would give *EFAULT*.

Both draw from the calling thread's generator of *libfastrand*(3). Once loaded,
they make no system call but *getrandom*, *mmap*, *munmap*, *madvise* and the
clocks, so they work inside a sandbox such as that of *sshd*(8). For that reason
their state is not locked in memory, and they follow the module only if it was
loaded before the program started.

# OPTIONS

*--report*
	When _PROGRAM_ ends, print on standard error how many calls and bytes each
	route served in it and its children, or why a route served none. _PROGRAM_
	then runs as a child, to which signals are passed on. Counting costs some
	speed, and misses a program that is started as another user.

*--no-openssl*, *--no-preload*
	Leave that part out.

*-a*, *--algorithm* _NAME_
	Set *FASTRAND_ALGORITHM*. See *fastrand*(1).

# WHAT IS LEFT ALONE

Where the kernel detects clones of a virtual machine and the library cannot, the
preloaded library passes every call to the kernel, and *run* says so. That is the
case on a guest with a VMGENID device, no module and no vDSO *getrandom*, which
came in Linux 6.11. Each process decides for itself, and decides again if the
module is unloaded. The provider stays on, since OpenSSL's own generator detects
no clone. The other limits of *libfastrand*(3) hold: a process that is restored
twice from one checkpoint repeats its output.

The caller's *LD_PRELOAD* is kept, and comes first. The OpenSSL configuration,
from *OPENSSL_CONF* or the system's, is kept and added to. If it chooses a random
generator, names the FIPS provider, leaves out the default provider, has an error
or begins with a byte order mark, the provider stays off, and *run* says so. A program that has its own
OpenSSL with a configuration file elsewhere needs that file in *OPENSSL_CONF*.

Nothing can be preloaded into a static program, a set-user-ID one, or one of
another word size. Go programs, and others that make the system call themselves
or read _/dev/urandom_, are not served either.

# FILES

_PREFIX/lib/fastrand/_
	_libfastrand-preload.so_, and the provider's files. The command finds the
	folder from its own place, so a prefix may be moved; in the build folder it is
	_dropin/_. Every user that _PROGRAM_ becomes must be able to read it, or
	OpenSSL runs there with no configuration at all.

_$XDG_CACHE_HOME/fastrand/_, by default _~/.cache/fastrand/_
	Holds a few lines of configuration, if the caller's first section is not
	called *openssl_init*. The same users must be able to read it.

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
