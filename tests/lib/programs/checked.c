// SPDX-License-Identifier: MIT
/*
 * For the sanitizers and valgrind: branches on all that the library writes, from several threads.
 * With an argument it also branches on memory that nobody wrote.
 */
#include <fastrand_dropin.h>
#include <pthread.h>
#include <string.h>

static pthread_barrier_t drawn;

static __attribute__((__noinline__)) void look_at(const void *memory, size_t len)
{
	for (size_t i = 0; i < len; i++)
		/* NOLINTNEXTLINE: the slip is deliberate */
		if (((const volatile unsigned char *)memory)[i] == 0x5a)
			__asm__ __volatile__("nop");
}

#define CHECKED(type, call)                 \
	do {                                \
		__typeof__(type) out;       \
		call;                       \
		look_at(&out, sizeof(out)); \
	} while (0)
#define OR_FAIL(failure) ((failure) ? abort() : (void)0)

static int give_entropy(void *context, void *out, size_t len)
{
	return context || !out || getentropy(out, len);
}

static void look_at_result(const char *algorithm, const char *implementation, int result,
			   void *context)
{
	OR_FAIL(!*algorithm || !*implementation || result == -EBADMSG || context);
}

static void use_libcs_names(void)
{
	for (int round = 0; round < 3; round++) {
		CHECKED(char[16], OR_FAIL(getrandom(out, sizeof(out), 0) != sizeof(out)));
		CHECKED(char[5000], OR_FAIL(getrandom(out, sizeof(out), 0) != sizeof(out)));
		CHECKED(char[256], OR_FAIL(getentropy(out, sizeof(out))));
		CHECKED(char[300], arc4random_buf(out, sizeof(out)));
		CHECKED(uint32_t, out = arc4random() + arc4random_uniform(6));
	}
}

static void use_own_names(struct fastrand_rng *rng)
{
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	struct fastrand_alphabet *alphabet;
	uint8_t uuid[FASTRAND_UUID_SIZE];

	CHECKED(char[16], OR_FAIL(fastrand_rng_generate(rng, out, sizeof(out), "more", 4)));
	CHECKED(char[2], fastrand_rng_bits(rng, out, 9));
	CHECKED(char[27], OR_FAIL(fastrand_rng_token(rng, out, sizeof(out))));
	CHECKED(int64_t, OR_FAIL(fastrand_rng_duration_ns(rng, &out, 1, 9)));
	fastrand_rng_uuid7(rng, uuid);
	CHECKED(char[37], fastrand_uuid_format(out, uuid));
	OR_FAIL(fastrand_alphabet_new(&alphabet, "abc", NULL, 0) || !alphabet);
	CHECKED(char[22], OR_FAIL(fastrand_rng_nanoid(rng, out, sizeof(out), alphabet, 21) != 21));
	fastrand_alphabet_free(alphabet);
	OR_FAIL(fastrand_rng_get_status(rng, &status));
	look_at(&status, sizeof(status));
}

static void *use_library(void *rng)
{
	use_libcs_names();
#ifndef UNSHARED /* valgrind's race checkers know only libc's locks */
	use_own_names(rng);
	use_own_names(NULL);
#endif
	return rng;
}

static void run_in_two_threads(struct fastrand_rng *rng)
{
	pthread_t threads[2];

	for (size_t i = 0; i < 2; i++)
		OR_FAIL(pthread_create(threads + i, NULL, use_library, rng));
	for (size_t i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
}

/* ThreadSanitizer must not take the wipe at exit for a race with this thread's calls. */
static void *use_library_until_exit(void *rng)
{
	pthread_barrier_wait(&drawn);
	use_library(rng);
	for (;;)
		pause();
	return NULL;
}

int main(int argc, char **argv)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_rng *rng;
	pthread_t last;

	if (argc > 1)
		CHECKED(char[16], (void)argv);
	run_in_two_threads(NULL);
	options.entropy = give_entropy;
	OR_FAIL(fastrand_rng_new(&rng, &options, NULL, 0) || !rng);
	use_own_names(rng);
	OR_FAIL(fastrand_selftest(look_at_result, NULL));
	run_in_two_threads(rng);
	fastrand_rng_free(rng);
#ifndef UNSHARED
	pthread_barrier_init(&drawn, NULL, 2);
	OR_FAIL(pthread_create(&last, NULL, use_library_until_exit, NULL));
	pthread_detach(last);
	pthread_barrier_wait(&drawn);
	usleep(50000);
#endif
	return 0;
}
