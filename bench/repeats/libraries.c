// SPDX-License-Identifier: MIT
/* Draws from each library as tests/bindings/probes.py describes a burst, with a label on each line. */
#include <dlfcn.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define GNUTLS_NONCE 0
#define GNUTLS_KEY 2
#define GCRYPT_STRONG 1

static void *find(const char *library, const char *name)
{
	void *handle = dlopen(library, RTLD_NOW), *function = handle ? dlsym(handle, name) : NULL;

	if (!function)
		errx(1, "%s", dlerror());
	return function;
}

static void draw_each(FILE *out, int count)
{
	int (*openssl)(void *, int) = find("libcrypto.so.3", "RAND_bytes");
	int (*gnutls)(int, void *, size_t) = find("libgnutls.so.30", "gnutls_rnd");
	void (*gcrypt)(void *, size_t, int) = find("libgcrypt.so.20", "gcry_randomize");
	void (*gcrypt_nonce)(void *, size_t) = find("libgcrypt.so.20", "gcry_create_nonce");

	while (count--) {
		uint64_t words[5] = { 0 };

		if (openssl(&words[0], 8) != 1 || gnutls(GNUTLS_KEY, &words[1], 8) ||
		    gnutls(GNUTLS_NONCE, &words[2], 8))
			errx(1, "a draw failed");
		gcrypt(&words[3], 8, GCRYPT_STRONG);
		gcrypt_nonce(&words[4], 8);
		fprintf(out,
			"OpenSSL RAND_bytes %" PRIx64 "\nGnuTLS keys %" PRIx64
			"\nGnuTLS nonces %" PRIx64 "\nlibgcrypt keys %" PRIx64
			"\nlibgcrypt nonces %" PRIx64 "\n",
			words[0], words[1], words[2], words[3], words[4]);
	}
}

int main(void)
{
	const char *(*start_gcrypt)(const char *) = find("libgcrypt.so.20", "gcry_check_version");
	FILE *nowhere = fopen("/dev/null", "w");

	if (!nowhere || !start_gcrypt(NULL))
		errx(1, "cannot start");
	draw_each(nowhere, 20);
	fclose(nowhere);
	puts("ready");
	fflush(stdout);
	while (access("/tmp/go", F_OK))
		usleep(50000);
	draw_each(stdout, 100);
	return 0;
}
