/* SPDX-License-Identifier: MIT */
/*
 * libfastrand: cryptographically secure random bytes without a system call. See libfastrand(3).
 *
 * Each fastrand_X() draws from the calling thread's own generator, which needs no set-up and is
 * safe across threads, fork, clone and signal handlers. Each has a twin, fastrand_rng_X(), that
 * draws from an explicit instance, or from the thread's generator when the instance is NULL.
 *
 * Drawing cannot fail: if no entropy can be had, or the cipher fails its self-test, the process
 * aborts with a message. Calls that can refuse their arguments return a negative errno. No call
 * changes errno or is a cancellation point.
 *
 * Structures begin with their size and grow only at the end, so a program built with any version
 * of this header works with any library.
 */
#ifndef FASTRAND_H
#define FASTRAND_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__has_attribute)
#if __has_attribute(__noplt__)
#define FASTRAND_API __attribute__((__visibility__("default"), __noplt__))
#else
#define FASTRAND_API __attribute__((__visibility__("default")))
#endif
#define FASTRAND_CHECKED __attribute__((__warn_unused_result__))
#else
#define FASTRAND_API
#define FASTRAND_CHECKED
#endif

/* Room for any error message. Wherever one is written, @error may be NULL. */
#define FASTRAND_ERROR_SIZE 256

/* Instances */

struct fastrand_rng;

/* Reseeds before every call, and keeps no buffer. */
#define FASTRAND_PREDICTION_RESISTANCE (UINT64_C(1) << 0)

/* Start from FASTRAND_OPTIONS_INIT. Zero or NULL means the default. */
struct fastrand_options {
	size_t size;
	/*
	 * The generator and its key size: "aes128", "aes192", "aes256", "chacha20", "blake3" or
	 * "auto", in any letter case, with or without '-' and '_'. The default is the generator of
	 * fastrand_bytes(). With a seed, both the default and "auto" mean aes256.
	 */
	const char *algorithm;
	/* One of the names that fastrand_selftest() reports. The default is the fastest. */
	const char *implementation;
	const void *personalization;
	size_t personalization_len;
	/*
	 * Not NULL: the output is a function of the algorithm, the seed and the personalization
	 * alone, on every machine and in every release. A guessable seed gives guessable output.
	 * An empty seed is refused, and so is any option below.
	 */
	const void *seed;
	size_t seed_len;
	/* Bytes kept ready for small calls: 64 to 65,536. */
	size_t buffer_size;
	/* Reseed after this much, whichever comes first: 60 s, 1 GiB and 2^20 by default. */
	uint64_t reseed_interval_ms;
	uint64_t reseed_bytes;
	uint64_t reseed_requests;
	uint64_t flags;
};

/* clang-format off */
#define FASTRAND_OPTIONS_INIT \
	{ sizeof(struct fastrand_options), NULL, NULL, NULL, 0, NULL, 0, 0, 0, 0, 0, 0 }
/* clang-format on */

/*
 * Makes an instance, for use by one thread at a time. @options may be NULL, and nothing that it
 * points to is needed afterwards. Returns 0, or else writes a line that names the cause and
 * returns -EINVAL (a bad option), -E2BIG (an option that this library lacks), -ENOTSUP (the CPU
 * lacks the implementation), -EBADMSG (failed self-test) or -ENOMEM.
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_new(struct fastrand_rng **rng,
						   const struct fastrand_options *options,
						   char *error, size_t error_size);
/* Wipes and frees. NULL is ignored. */
FASTRAND_API void fastrand_rng_free(struct fastrand_rng *rng);

/*
 * Bytes that also depend on @additional, and a reseed from the kernel that also mixes it in and
 * drops the buffer. @additional may be empty. -EINVAL: it is over 1 GiB, or it is given to a
 * seeded instance. A seeded instance cannot be reseeded either. -EBUSY: a reseed from a signal
 * handler that interrupted a call on the same generator.
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_generate(struct fastrand_rng *rng, void *out,
							size_t len, const void *additional,
							size_t additional_len);
FASTRAND_API int fastrand_rng_reseed(struct fastrand_rng *rng, const void *additional,
				     size_t additional_len);

/*
 * Moves a seeded instance @len bytes on without computing them, at the cost of one key change
 * every 65,536 bytes, so that threads can each produce a part of one stream. -EINVAL: unseeded.
 */
FASTRAND_API int fastrand_rng_skip(struct fastrand_rng *rng, uint64_t len);

/* Bytes and numbers */

/* Any length. A seeded instance is fastest in multiples of 65,536 bytes. */
FASTRAND_API void fastrand_bytes(void *out, size_t len);
FASTRAND_API void fastrand_rng_bytes(struct fastrand_rng *rng, void *out, size_t len);

/* Writes (@count + 7) / 8 bytes, highest bit first: the low bits of the last byte are the spare. */
FASTRAND_API void fastrand_bits(void *out, size_t count);
FASTRAND_API void fastrand_rng_bits(struct fastrand_rng *rng, void *out, size_t count);

FASTRAND_API uint32_t fastrand_u32(void);
FASTRAND_API uint32_t fastrand_rng_u32(struct fastrand_rng *rng);
FASTRAND_API uint64_t fastrand_u64(void);
FASTRAND_API uint64_t fastrand_rng_u64(struct fastrand_rng *rng);

/* Unbiased, from 0 to @bound - 1. A bound of 0 gives 0. */
FASTRAND_API uint64_t fastrand_below(uint64_t bound);
FASTRAND_API uint64_t fastrand_rng_below(struct fastrand_rng *rng, uint64_t bound);

/* Unbiased, with both ends included, up to the full width. The ends may come in either order. */
FASTRAND_API uint64_t fastrand_range_u64(uint64_t low, uint64_t high);
FASTRAND_API uint64_t fastrand_rng_range_u64(struct fastrand_rng *rng, uint64_t low, uint64_t high);
FASTRAND_API int64_t fastrand_range_i64(int64_t low, int64_t high);
FASTRAND_API int64_t fastrand_rng_range_i64(struct fastrand_rng *rng, int64_t low, int64_t high);

/* A multiple of 2^-53 in [0, 1). */
FASTRAND_API double fastrand_double(void);
FASTRAND_API double fastrand_rng_double(struct fastrand_rng *rng);

/* Puts @count elements of @size bytes in one of their orders, each as likely as any other. */
FASTRAND_API void fastrand_shuffle(void *base, size_t count, size_t size);
FASTRAND_API void fastrand_rng_shuffle(struct fastrand_rng *rng, void *base, size_t count,
				       size_t size);

/* Durations. Inline, since the layout of a timespec depends on the program's _TIME_BITS. */

#if !defined(__STRICT_ANSI__) || defined(_POSIX_C_SOURCE) || defined(TIME_UTC)
/* -1 for a duration that is negative, malformed, or longer than 292 years. */
static inline int64_t fastrand_internal_nanoseconds(const struct timespec *duration)
{
	int64_t seconds = duration->tv_sec, rest = duration->tv_nsec;

	if (seconds < 0 || seconds >= INT64_MAX / 1000000000 || rest < 0 || rest >= 1000000000)
		return -1;
	return seconds * 1000000000 + rest;
}

/*
 * From @low to @high, both included, to the nanosecond. -EINVAL: either is negative, malformed or
 * longer than 292 years, or @low is the longer.
 */
static inline int fastrand_rng_duration(struct fastrand_rng *rng, struct timespec *out,
					const struct timespec *low, const struct timespec *high)
{
	int64_t from = fastrand_internal_nanoseconds(low), to = fastrand_internal_nanoseconds(high);
	int64_t drawn;

	if (from < 0 || to < from)
		return -EINVAL;
	drawn = fastrand_rng_range_i64(rng, from, to);
	out->tv_sec = (time_t)(drawn / 1000000000);
	out->tv_nsec = (long)(drawn % 1000000000);
	return 0;
}

static inline int fastrand_duration(struct timespec *out, const struct timespec *low,
				    const struct timespec *high)
{
	return fastrand_rng_duration(NULL, out, low, high);
}
#endif

/* Identifiers */

#define FASTRAND_UUID_SIZE 16
#define FASTRAND_UUID_TEXT_SIZE 37 /* with the NUL */

/* RFC 9562. Version 7 reads the clock, seeded or not; those from one generator rise strictly. */
FASTRAND_API void fastrand_uuid4(uint8_t uuid[FASTRAND_UUID_SIZE]);
FASTRAND_API void fastrand_rng_uuid4(struct fastrand_rng *rng, uint8_t uuid[FASTRAND_UUID_SIZE]);
FASTRAND_API void fastrand_uuid7(uint8_t uuid[FASTRAND_UUID_SIZE]);
FASTRAND_API void fastrand_rng_uuid7(struct fastrand_rng *rng, uint8_t uuid[FASTRAND_UUID_SIZE]);
/* Lower case, with hyphens and a NUL. */
FASTRAND_API void fastrand_uuid_format(char text[FASTRAND_UUID_TEXT_SIZE],
				       const uint8_t uuid[FASTRAND_UUID_SIZE]);

/* A checked set of characters. It never changes, so threads may share it. */
struct fastrand_alphabet;

/*
 * @characters is UTF-8, and each code point is a character. Returns 0, or else writes a line that
 * names the cause and returns -EILSEQ (bad UTF-8), -EINVAL (a repeated character, or fewer than
 * two) or -ENOMEM.
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_alphabet_new(struct fastrand_alphabet **alphabet,
							const char *characters, char *error,
							size_t error_size);
FASTRAND_API void fastrand_alphabet_free(struct fastrand_alphabet *alphabet);

#define FASTRAND_NANOID_LENGTH 21 /* the usual one */
/* Enough with any alphabet. With one of ASCII characters, @length + 1 is enough. */
#define FASTRAND_NANOID_SIZE(length) (4 * (length) + 1)

/*
 * Writes @length characters and a NUL. A NULL @alphabet means A-Z, a-z, 0-9, '-' and '_'. Returns
 * the bytes written before the NUL, or -ERANGE if @size could not hold the longest outcome.
 */
FASTRAND_API FASTRAND_CHECKED ssize_t fastrand_nanoid(char *out, size_t size,
						      const struct fastrand_alphabet *alphabet,
						      size_t length);
FASTRAND_API FASTRAND_CHECKED ssize_t fastrand_rng_nanoid(struct fastrand_rng *rng, char *out,
							  size_t size,
							  const struct fastrand_alphabet *alphabet,
							  size_t length);

#define FASTRAND_TOKEN_SIZE 27 /* 26 characters, which hold 130 bits, and a NUL */

/* Writes @size - 1 characters of A-Z and 2-7, and a NUL. -ERANGE: under FASTRAND_TOKEN_SIZE. */
FASTRAND_API FASTRAND_CHECKED int fastrand_token(char *out, size_t size);
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_token(struct fastrand_rng *rng, char *out,
						     size_t size);

/* Status. Every string returned is static. */

/* The library's version, such as "1.2.3". */
FASTRAND_API const char *fastrand_version(void);

/* The generators' names, for @index from 0 until NULL. */
FASTRAND_API const char *fastrand_algorithm_name(size_t index);
/* The usual spelling of a name as fastrand_options takes it ("auto" too), or NULL if unknown. */
FASTRAND_API const char *fastrand_algorithm_find(const char *name);

#define FASTRAND_STATUS_SEEDED (UINT64_C(1) << 0) /* from the caller's seed: the output repeats */
#define FASTRAND_STATUS_DEVICE \
	(UINT64_C(1) << 1) /* the latest seed included bytes of /dev/fastrand */
#define FASTRAND_STATUS_GENERATION_PAGE \
	(UINT64_C(1) << 2) /* follows the module's reseeds and resumes */
#define FASTRAND_STATUS_CLONES_DETECTED \
	(UINT64_C(1) << 3) /* and its reports of virtual machine clones */
#define FASTRAND_STATUS_MEMORY_LOCKED (UINT64_C(1) << 4) /* the state cannot be swapped out */
#define FASTRAND_STATUS_PREDICTION_RESISTANCE (UINT64_C(1) << 5)
/* Slow but safe: no memory that a fork wipes could be had, so every call is seeded afresh. */
#define FASTRAND_STATUS_STATELESS (UINT64_C(1) << 6)
/* FASTRAND_ALGORITHM names no generator, and "auto" is used in its place. */
#define FASTRAND_STATUS_BAD_ENVIRONMENT (UINT64_C(1) << 7)

/* Set size, as FASTRAND_STATUS_INIT does. Fields that the library lacks read as zero. */
struct fastrand_status {
	size_t size;
	const char *algorithm;
	const char *implementation;
	/* Why the device is not in use, as a phrase. NULL when it is. */
	const char *device_problem;
	/* What the generator does not guard against on this machine, as a sentence or two. */
	const char *caveats;
	size_t buffer_size;
	uint64_t flags;
	/* How often it has been seeded in this process, and the module's generation (else 0). */
	uint64_t seeds;
	uint64_t generation;
	/* 0, or why the device is not in use: -ENOENT, -EACCES, -ENODEV (another file), ... */
	int64_t device_error;
};

/* clang-format off */
#define FASTRAND_STATUS_INIT { sizeof(struct fastrand_status), NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0 }
/* clang-format on */

/* Seeds a generator that has no seed. -EINVAL: size is too small. -EBADMSG: failed self-test. */
FASTRAND_API int fastrand_get_status(struct fastrand_status *status);
FASTRAND_API int fastrand_rng_get_status(struct fastrand_rng *rng, struct fastrand_status *status);

/*
 * Runs the known-answer test of every generator on every implementation of its cipher. @report,
 * unless NULL, gets each result: 0, -EBADMSG for a wrong answer, or -ENOTSUP where the CPU lacks
 * the instructions. Returns 0, or -EBADMSG if any answer was wrong.
 */
typedef void fastrand_selftest_report(const char *algorithm, const char *implementation, int result,
				      void *context);
FASTRAND_API int fastrand_selftest(fastrand_selftest_report *report, void *context);

#ifdef __cplusplus
}
#endif

#endif
