fastrand-openssl(7)

# NAME

fastrand-openssl - an OpenSSL 3 provider of random bytes

# DESCRIPTION

The provider serves *RAND_bytes*, *RAND_priv_bytes* and whatever OpenSSL draws for
keys and handshakes, from the calling thread's generator of *libfastrand*(3). It
does not link libcrypto, so it also serves programs that carry their own, such as
Node. Installing it changes no program.

# TURNING IT ON

The paths are those of Debian's package. Each way keeps the existing
configuration and the default provider, and if _fastrand.so_ is missing, OpenSSL
uses its own generator.

For one program
	Use *fastrand-run*(1).

For one service
	Set *OPENSSL_CONF=/usr/lib/fastrand/openssl.cnf*. That file includes the
	system's, or the one that *FASTRAND_OPENSSL_CONF* names. OpenSSL cannot include
	a file that begins with a byte order mark.

For every program
	End the system's _openssl.cnf_ with this line:

	*.include /usr/lib/fastrand/provider.cnf*

	For Node, also put *nodejs_conf = nodejs_init* before the file's first
	section. Remove the include before you remove fastrand.

The last two ways expect *openssl_conf = openssl_init*, as OpenSSL ships it. If
your first section has another name, add the two lines of *[openssl_init]* in
_provider.cnf_ to it.

With OpenSSL 3.5 or later, include _provider-3.5.cnf_ in place of _provider.cnf_.
It also sets *random_provider*, which is a shorter way through libcrypto. Earlier
versions take that for an error, so use it only if no program that reads the file
has an older OpenSSL. Node is not affected.

To check, run *openssl list -random-instances*, which must show *@ fastrand*.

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

Strength
	256 bits, or 128 and 192 with *aes128* and *aes192*. Asking for more fails.

Failures
	If the kernel gives no entropy, the clock cannot be read or a cipher fails its
	self-test, the call returns 0 with the reason on OpenSSL's error queue.

FIPS mode
	fastrand is not validated. While the FIPS provider is loaded, *fips=yes* is a
	default property, or the kernel is in FIPS mode, the provider offers no
	algorithm and passes *random_provider*'s calls back to OpenSSL. As with
	OpenSSL's own, a generator that was in use before the mode was turned on stays
	in use. Do not include _provider.cnf_ in a configuration that keeps the default
	provider out, since it activates that provider.

*fastrand-run*(1) describes the system calls that it makes, and *libfastrand*(3)
what happens across a fork or a clone of the machine.

# SEE ALSO

*fastrand-run*(1), *libfastrand*(3), *config*(5ssl), *RAND*(7ssl)
