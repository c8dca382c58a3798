// SPDX-License-Identifier: MIT
/* The kernel's generator, OpenSSL, libsodium, Abseil and the Rust crates. */
#include <dlfcn.h>
#include <err.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "subject.h"

/* The kernel's struct vgetrandom_opaque_params, which older headers lack. */
static struct {
	uint32_t state_size, mmap_prot, mmap_flags, reserved[13];
} vdso_params;
static ssize_t (*vdso_getrandom)(void *out, size_t len, unsigned int flags, void *state,
				 size_t state_size);
static EVP_CIPHER_CTX *chacha20;
static uint8_t key[32], nonce[16];

static bool find_vdso(void)
{
	void *vdso = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);

	if (!vdso)
		return false;
	vdso_getrandom = dlsym(vdso, "__vdso_getrandom");
	if (!vdso_getrandom)
		vdso_getrandom = dlsym(vdso, "__kernel_getrandom");
	return vdso_getrandom && vdso_getrandom(NULL, 0, 0, &vdso_params, ~(size_t)0) == 0;
}

static bool vdso_fill(void *out, size_t len)
{
	static _Thread_local void *state;

	if (!state) {
		state = mmap(NULL, vdso_params.state_size, (int)vdso_params.mmap_prot,
			     (int)vdso_params.mmap_flags, -1, 0);
		if (state == MAP_FAILED)
			err(1, "cannot map the vDSO's state");
	}
	return vdso_getrandom(out, len, 0, state, vdso_params.state_size) == (ssize_t)len;
}

static bool vdso_below(uint8_t *out)
{
	uint32_t word;

	do {
		if (!vdso_fill(&word, sizeof(word)))
			return false;
	} while (word * BOUND < -(uint32_t)BOUND % BOUND);
	return put_bounded(out, (uint64_t)word * BOUND >> 32);
}

static bool vdso_uuid4(uint8_t *out)
{
	bool filled = vdso_fill(out, 16);

	out[6] = (out[6] & 0x0f) | 0x40;
	out[8] = (out[8] & 0x3f) | 0x80;
	return filled;
}

static bool vdso_nanoid(uint8_t *out, size_t len)
{
	static const char alphabet[] =
		"-_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
	bool filled = vdso_fill(out, len);

	for (size_t i = 0; i < len; i++)
		out[i] = alphabet[out[i] % 64];
	return filled;
}

/* OpenSSL's cipher can only XOR; in place is its cheapest way to fill a buffer. */
static bool openssl_chacha20(uint8_t *out, size_t len)
{
	int written;

	return EVP_EncryptUpdate(chacha20, out, &written, out, (int)len) == 1 &&
	       written == (int)len;
}

DEFINE_RUN(run_syscall, syscall(SYS_getrandom, out, len, 0) == (long)len)
DEFINE_RUN(run_vdso, vdso_fill(out, len))
DEFINE_RUN(run_vdso_below, vdso_below(out))
DEFINE_RUN(run_vdso_uuid4, vdso_uuid4(out))
DEFINE_RUN(run_vdso_nanoid, vdso_nanoid(out, len))
DEFINE_RUN(run_openssl_rand, RAND_bytes(out, (int)len) == 1)
DEFINE_RUN(run_openssl_resistant,
	   EVP_RAND_generate(RAND_get0_private(NULL), out, len, 256, 1, NULL, 0) == 1)
DEFINE_RUN(run_openssl_chacha20, openssl_chacha20(out, len))
DEFINE_RUN(run_sodium_rand, (randombytes_buf(out, len), true))
DEFINE_RUN(run_sodium_internal, (randombytes_internal_implementation.buf(out, len), true))
DEFINE_RUN(run_sodium_chacha20, crypto_stream_chacha20(out, len, nonce, key) == 0)
DEFINE_RUN(run_sodium_below, put_bounded(out, randombytes_uniform(BOUND)))

static void start_libraries(void)
{
	if (chacha20)
		return;
	chacha20 = EVP_CIPHER_CTX_new();
	if (sodium_init() < 0 || !chacha20 || RAND_bytes(key, sizeof(key)) != 1 ||
	    EVP_EncryptInit_ex(chacha20, EVP_chacha20(), NULL, key, nonce) != 1)
		errx(1, "cannot start OpenSSL and libsodium");
}

/* Peers in other languages come in libraries of their own, if the machine could build them. */
static void *find_foreign(const char *variable, const char *symbol)
{
	const char *path = getenv(variable);
	void *library = path ? dlopen(path, RTLD_NOW) : NULL;

	if (path && !library)
		errx(1, "%s", dlerror());
	return library ? dlsym(library, symbol) : NULL;
}

static run_fn *find_crate(const char *symbol)
{
	return find_foreign("BENCH_CRATES", symbol);
}

/* "GENERATOR:WORK", in C++ or in Rust. */
static run_fn *find_word_subject(const char *name)
{
	run_fn *(*in_cxx)(const char *) = find_foreign("BENCH_ENGINES", "find_engine");
	run_fn *(*in_rust)(const char *) = find_foreign("BENCH_CRATES", "find_rust_generator");

	return (in_cxx ? in_cxx(name) : NULL) ?: in_rust ? in_rust(name) : NULL;
}

run_fn *find_peer_subject(const char *name)
{
	const bool vdso = find_vdso();
	const struct subject subjects[] = {
		{ "getrandom-syscall", run_syscall },
		{ "getrandom-vdso", vdso ? run_vdso : NULL },
		{ "getrandom-vdso:below", vdso ? run_vdso_below : NULL },
		{ "getrandom-vdso:uuid4", vdso ? run_vdso_uuid4 : NULL },
		{ "getrandom-vdso:nanoid", vdso ? run_vdso_nanoid : NULL },
		{ "openssl-rand", run_openssl_rand },
		{ "openssl-rand/prediction-resistance", run_openssl_resistant },
		{ "openssl-chacha20", run_openssl_chacha20 },
		{ "sodium-rand", run_sodium_rand },
		{ "sodium-rand:below", run_sodium_below },
		{ "sodium-internal", run_sodium_internal },
		{ "sodium-chacha20", run_sodium_chacha20 },
		{ "crate-rand_chacha", find_crate("run_rand_chacha") },
		{ "ThreadRng", find_crate("run_thread_rng") },
		{ "abseil-randen", find_foreign("BENCH_RANDEN", "run_randen") },
		{ "crate-blake3", find_crate("run_blake3") },
		{ "crate-aws-lc-rs", find_crate("run_aws_lc") },
		{ 0 },
	};

	start_libraries();
	return find_in(subjects, name) ?: find_word_subject(name);
}
