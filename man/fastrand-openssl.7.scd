fastrand-openssl(7)

# NAME

fastrand-openssl - an OpenSSL 3 provider of random bytes

# DESCRIPTION

The provider serves *RAND_bytes*, *RAND_priv_bytes* and whatever OpenSSL draws for
keys and handshakes, from the calling thread's generator of *libfastrand*(3). It
does not link libcrypto, so it also serves programs that carry their own, such as
Node. Installing it changes no program.

# TURNING IT ON

Use *fastrand-run*(1), or preload its library, which holds the provider. That
leaves OpenSSL's configuration alone, so it can neither lose a policy nor add to
a FIPS setup. The paths are those of Debian's package.

For one service
	Set *LD_PRELOAD=/usr/lib/fastrand/libfastrand-preload.so*.

For every service
	Give that to *DefaultEnvironment=* in *systemd-system.conf*(5).

To check, run *openssl list -random-instances* in the same way. The public and
private generators must show *@ fastrand*.

# CONFIGURATION FILES

The provider is also a module, _fastrand.so_, which these files in
_/usr/lib/fastrand/_ load. They cannot see which program reads them, so they are
not recommended: each breaks a program with OpenSSL 1, and activates the default
provider. If the module is missing, OpenSSL uses its own generator.

_provider.cnf_
	To be included on the last line of a configuration whose *openssl_conf* is
	*openssl_init*. For Node, also put *nodejs_conf = nodejs_init* before that
	file's first section.

_provider-3.5.cnf_
	The same, with *random_provider*, which is a shorter way through libcrypto.
	Versions before 3.5 take that for an error.

_openssl.cnf_
	For *OPENSSL_CONF*. It includes the system's file, or the one that
	*FASTRAND_OPENSSL_CONF* names, and then _provider.cnf_. A process that cannot
	read it has no configuration at all.

The module makes no system call but *getrandom*, *mmap*, *munmap*, *madvise* and
the clocks.

# BEHAVIOUR

The algorithm is called *FASTRAND*. It also answers to *CTR-DRBG*, but only when
the property *provider=fastrand* is asked for, which is what lets a configuration
fall back. *FASTRAND_ALGORITHM* chooses the cipher, and OpenSSL's *cipher* and
*seed* settings have no effect.

*RAND_add*, *RAND_seed*, *EVP_RAND_reseed*, a personalization string
	Reseed from the kernel and mix the input in, for every thread and every later
	child.

Additional input, prediction resistance
	Apply to that call.

Strength, failures
	The strength is 256 bits, or 128 and 192 with *aes128* and *aes192*. A call
	fails if it asks for more, if the kernel gives no entropy, if the clock cannot
	be read or if a cipher fails its self-test. The preloaded library then passes
	it to OpenSSL's own generator. The module returns 0, with the reason on
	OpenSSL's error queue.

FIPS mode
	fastrand is not validated. While the FIPS provider is loaded, *fips=yes* is a
	default property, or the kernel is in FIPS mode, the provider offers no
	algorithm and passes *random_provider*'s calls back to OpenSSL. With the
	module, as with OpenSSL's own, a generator that was in use before the mode was
	turned on stays in use.

*libfastrand*(3) describes what happens across a fork or a clone of the machine.

# SEE ALSO

*fastrand-run*(1), *libfastrand*(3), *config*(5ssl), *RAND*(7ssl)
