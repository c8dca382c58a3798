/* SPDX-License-Identifier: MIT */
/*
 * libfastrand: cryptographically secure random bytes without a system call. See libfastrand(3).
 *
 * Each fastrand_X() draws from the calling thread's own generator, which needs no set-up and is
 * safe across threads, fork, clone and signal handlers. Each has a twin, fastrand_rng_X(), that
 * draws from an explicit instance, or from the thread's generator when the instance is NULL.
 *
 * A call that returns an int or a ssize_t reports each failure as a negative errno. The others
 * cannot: if there is no entropy or no clock, or the cipher fails its self-test, they abort the
 * process with a message. No call changes errno or is a cancellation point.
 *
 * Structures begin with their size and grow only at the end, so a program built with any version
 * of this header works with any library that has the functions it calls.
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
#ifdef FASTRAND_API
/* A build that compiles the library in has chosen the linkage. */
#elif __has_attribute(__noplt__)
#define FASTRAND_API __attribute__((__visibility__("default"), __noplt__))
#else
#define FASTRAND_API __attribute__((__visibility__("default")))
#endif
#define FASTRAND_CHECKED __attribute__((__warn_unused_result__))
#else
#define FASTRAND_API
#define FASTRAND_CHECKED
#endif

/* This header is valid in every dialect of C and C++. */
#if defined(__cplusplus) && __cplusplus >= 201103L
#define FASTRAND_NOTHROW noexcept
#define FASTRAND_NULL nullptr
#elif defined(__cplusplus)
#define FASTRAND_NOTHROW throw()
#define FASTRAND_NULL NULL
#else
#define FASTRAND_NOTHROW
#define FASTRAND_NULL NULL
#endif
#ifdef __cplusplus
#define FASTRAND_CAST(type, value) static_cast<type>(value)
#else
#define FASTRAND_CAST(type, value) ((type)(value))
#endif

/* Room for any error message. Wherever one is written, @error may be NULL. */
#define FASTRAND_ERROR_SIZE 256

/* Instances */

struct fastrand_rng;

/* Reseeds before every call, and keeps no buffer. */
#define FASTRAND_PREDICTION_RESISTANCE (UINT64_C(1) << 0)
/* Opens and maps no device, as FASTRAND_DEVICE=off does for the whole process. */
#define FASTRAND_NO_DEVICE (UINT64_C(1) << 1)
/* From its making to its end, no system call but getrandom, mmap, munmap, madvise and the clocks. */
#define FASTRAND_SANDBOXED (UINT64_C(1) << 2)

/*
 * Writes @len bytes of full entropy, at most 256, and returns 0. Anything else is a failure. It is
 * called wherever the instance is used: in a child, and from several threads if they share it.
 */
typedef int fastrand_entropy_callback(void *context, void *out, size_t len);

/* Start from FASTRAND_OPTIONS_INIT. Zero or NULL means the default. */
struct fastrand_options {
	size_t size;
	/*
	 * The generator and its key size: "aes128", "aes192", "aes256", "chacha20", "blake3",
	 * "auto" or "fastest", in any letter case, with or without '-' and '_'. The default is the
	 * generator of fastrand_bytes(). With a seed, both the default and "auto" mean aes256, and
	 * "fastest" is refused.
	 */
	const char *algorithm;
	/* One of the names that fastrand_selftest() reports. The default is the fastest. */
	const char *implementation;
	const void *personalization;
	size_t personalization_len;
	/*
	 * Not NULL: the output is a function of the algorithm, the seed and the personalization
	 * alone, on every machine and in every release. A guessable seed gives guessable output.
	 * An empty seed is refused, and so is any option below but two flags,
	 * FASTRAND_NO_DEVICE and FASTRAND_SANDBOXED.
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
	/* Not NULL: every seed comes from this alone, in place of the kernel and the device. */
	fastrand_entropy_callback *entropy;
	void *entropy_context;
};

/* clang-format off */
#define FASTRAND_OPTIONS_INIT \
	{ sizeof(struct fastrand_options), FASTRAND_NULL, FASTRAND_NULL, FASTRAND_NULL, 0, \
	  FASTRAND_NULL, 0, 0, 0, 0, 0, 0, FASTRAND_NULL, FASTRAND_NULL }
/* clang-format on */
/* The same as a function. @size is that of the caller's structure. */
FASTRAND_API void fastrand_options_init(struct fastrand_options *options, size_t size);

/*
 * Makes an instance. Threads may share an unseeded one. @options may be NULL, and nothing that it
 * points to is needed afterwards. Returns 0, or else writes a line that names the cause and
 * returns -EINVAL (a bad option), -E2BIG (an option that this library lacks), -ENOTSUP (the CPU
 * lacks the implementation), -EBADMSG (failed self-test) or -ENOMEM.
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_new(struct fastrand_rng **rng,
						   const struct fastrand_options *options,
						   char *error, size_t error_size);
/*
 * An instance with the same options, or NULL for NULL. A seeded one, which nothing may be drawing
 * from, is copied with its place in the stream. Others share no output. Returns 0 or -ENOMEM.
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_copy(struct fastrand_rng **copy,
						    const struct fastrand_rng *rng);
/* Wipes and frees. NULL is ignored. */
FASTRAND_API void fastrand_rng_free(struct fastrand_rng *rng);

/*
 * Bytes that also depend on @additional, and a reseed from the kernel that also mixes it in and
 * drops the buffer. @additional may be empty. -EINVAL: it is over 1 GiB, or it is given to a
 * seeded instance. A seeded instance cannot be reseeded either. The other errors are those of
 * fastrand_fill().
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_generate(struct fastrand_rng *rng, void *out,
							size_t len, const void *additional,
							size_t additional_len);
FASTRAND_API int fastrand_rng_reseed(struct fastrand_rng *rng, const void *additional,
				     size_t additional_len);
/* fastrand_rng_generate() with flags for this call alone: FASTRAND_PREDICTION_RESISTANCE. */
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_request(struct fastrand_rng *rng, void *out,
						       size_t len, const void *additional,
						       size_t additional_len, uint64_t flags);

/*
 * Moves a seeded instance @len bytes on without computing them, at the cost of one key change
 * every 65,536 bytes, so that threads can each produce a part of one stream. -EINVAL: unseeded.
 */
FASTRAND_API int fastrand_rng_skip(struct fastrand_rng *rng, uint64_t len);
/* How many bytes of a seeded stream, which nothing may be drawing from, are used. Otherwise 0. */
FASTRAND_API uint64_t fastrand_rng_tell(const struct fastrand_rng *rng);

/*
 * Maps the devices' pages, and from then on has every thread's generator keep the promise of
 * FASTRAND_SANDBOXED. It neither locks memory nor waits for entropy, and cannot be undone.
 */
FASTRAND_API void fastrand_enter_sandbox(void);
/*
 * The same, but from then on the threads' generators make no system call except getrandom and the
 * clocks. It maps the states of 256 threads beforehand; further threads get the kernel's bytes. For
 * code that is never unloaded.
 */
FASTRAND_API void fastrand_enter_strict_sandbox(void);

/* Bytes and numbers */

/* Any length. A seeded instance is fastest in multiples of 65,536 bytes. */
FASTRAND_API void fastrand_bytes(void *out, size_t len) FASTRAND_NOTHROW;
FASTRAND_API void fastrand_rng_bytes(struct fastrand_rng *rng, void *out, size_t len);

/*
 * The same, but a failure leaves zeros and is returned: -ENOSYS or -EPERM (getrandom is missing or
 * refused), -EIO (the entropy callback failed), -ETIME (no clock), -EBADMSG (failed self-test),
 * -EBUSY (a seeded instance is in use) or -EINVAL (@out is NULL).
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_fill(void *out, size_t len);
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_fill(struct fastrand_rng *rng, void *out,
						    size_t len);

/* Writes (@count + 7) / 8 bytes, highest bit first: the low bits of the last byte are the spare. */
FASTRAND_API void fastrand_bits(void *out, size_t count);
FASTRAND_API void fastrand_rng_bits(struct fastrand_rng *rng, void *out, size_t count);

FASTRAND_API uint32_t fastrand_u32(void) FASTRAND_NOTHROW;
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

/*
 * Arrays: what @count calls of fastrand_below(), fastrand_double() or fastrand_uuid4() give, but
 * faster. They fail as fastrand_fill() does, and leave zeros.
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_fill_below(uint64_t *out, size_t count, uint64_t bound);
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_fill_below(struct fastrand_rng *rng, uint64_t *out,
							  size_t count, uint64_t bound);
FASTRAND_API FASTRAND_CHECKED int fastrand_fill_double(double *out, size_t count);
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_fill_double(struct fastrand_rng *rng, double *out,
							   size_t count);
/* @uuids holds @count * FASTRAND_UUID_SIZE bytes. */
FASTRAND_API FASTRAND_CHECKED int fastrand_fill_uuid4(void *uuids, size_t count);
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_fill_uuid4(struct fastrand_rng *rng, void *uuids,
							  size_t count);
FASTRAND_API FASTRAND_CHECKED int fastrand_fill_uuid7(void *uuids, size_t count);
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_fill_uuid7(struct fastrand_rng *rng, void *uuids,
							  size_t count);

/* Reserves */

/*
 * Output that one owner holds ahead of use, so that taking a word costs no call. Only one thread at
 * a time may use a reserve, and no signal handler. It is as safe across forks, clones and restores
 * as its source is.
 *
 * Only the library makes this head, and only the takes below, or a binding's copy of them, use it.
 */
struct fastrand_reserve {
	/* The unused bytes. Two aligned 64-bit words lie at @end, unless the reserve is empty. */
	unsigned char *next, *end;
	/* Bytes count if, once they are copied out, the sum of these is the first of those words, */
	const volatile uint64_t *words[2];
	/* and then tick[0] << 32 | tick[1] is the second. Until then @tick may not be readable. */
	const volatile uint64_t *tick;
};

/*
 * @source must outlive the reserve, and NULL stands for the generator of whichever thread takes. A
 * seeded source gives its stream in order, however takes and other calls on it are mixed, so then
 * they all count as uses of the reserve. A reseed of the source does not reach bytes that the reserve
 * already holds. Returns 0 or -ENOMEM.
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_reserve_new(struct fastrand_reserve **reserve,
						       struct fastrand_rng *source);
/* Wipes and frees. NULL is ignored. */
FASTRAND_API void fastrand_reserve_free(struct fastrand_reserve *reserve);
/* Any length, in any condition. It fails as fastrand_fill() does, where the inline takes abort. */
FASTRAND_API FASTRAND_CHECKED int fastrand_reserve_fill(struct fastrand_reserve *reserve, void *out,
							size_t len);

FASTRAND_API void fastrand_internal_reserve_bytes(struct fastrand_reserve *reserve, void *out,
						  size_t len) FASTRAND_NOTHROW;
FASTRAND_API uint64_t fastrand_internal_reserve_word(struct fastrand_reserve *reserve,
						     size_t size) FASTRAND_NOTHROW;

/*
 * Volatile, to keep a take's order: move the cursor, so that a longjmp cannot leave it at wiped
 * bytes; load and wipe; and only then compare.
 */
typedef unsigned char *volatile fastrand_internal_cursor;
typedef volatile uint32_t fastrand_internal_u32 __attribute__((__aligned__(1)));
typedef volatile uint64_t fastrand_internal_u64 __attribute__((__aligned__(1)));
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none */
#define FASTRAND_AT(type, address) FASTRAND_CAST(type *, FASTRAND_CAST(void *, address))
#ifdef __cplusplus
#define FASTRAND_ADDRESS(pointer) reinterpret_cast<uintptr_t>(pointer)
#else
#define FASTRAND_ADDRESS(pointer) ((uintptr_t)(pointer))
#endif
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define FASTRAND_LITTLE_ENDIAN(bits, word) __builtin_bswap##bits(word)
#else
#define FASTRAND_LITTLE_ENDIAN(bits, word) (word)
#endif

static __inline__ int fastrand_internal_has(const struct fastrand_reserve *head, size_t len)
{
	return FASTRAND_ADDRESS(head->next) + len <= FASTRAND_ADDRESS(head->end);
}

static __inline__ int fastrand_internal_holds(const struct fastrand_reserve *head)
{
	const volatile uint64_t *noted = FASTRAND_AT(const volatile uint64_t, head->end);

	return __builtin_expect(*head->words[0] + *head->words[1] == noted[0], 1) &&
	       __builtin_expect((head->tick[0] << 32 | head->tick[1]) == noted[1], 1);
}

static __inline__ uint32_t fastrand_reserve_u32(struct fastrand_reserve *reserve)
{
	unsigned char *cursor = reserve->next;

	if (__builtin_expect(fastrand_internal_has(reserve, 4), 1)) {
		uint32_t word;

		*FASTRAND_AT(fastrand_internal_cursor, &reserve->next) = cursor + 4;
		word = *FASTRAND_AT(fastrand_internal_u32, cursor);
		*FASTRAND_AT(fastrand_internal_u32, cursor) = 0;
		if (fastrand_internal_holds(reserve))
			return FASTRAND_LITTLE_ENDIAN(32, word);
	}
	return FASTRAND_CAST(uint32_t, fastrand_internal_reserve_word(reserve, 4));
}

static __inline__ uint64_t fastrand_reserve_u64(struct fastrand_reserve *reserve)
{
	unsigned char *cursor = reserve->next;

	if (__builtin_expect(fastrand_internal_has(reserve, 8), 1)) {
		uint64_t word;

		*FASTRAND_AT(fastrand_internal_cursor, &reserve->next) = cursor + 8;
		word = *FASTRAND_AT(fastrand_internal_u64, cursor);
		*FASTRAND_AT(fastrand_internal_u64, cursor) = 0;
		if (fastrand_internal_holds(reserve))
			return FASTRAND_LITTLE_ENDIAN(64, word);
	}
	return fastrand_internal_reserve_word(reserve, 8);
}

static __inline__ uint64_t fastrand_internal_high_product(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
	__extension__ typedef unsigned __int128 wide;

	return FASTRAND_CAST(uint64_t, FASTRAND_CAST(wide, a) * b >> 64);
#else
	uint64_t a_low = a & 0xffffffff, b_low = b & 0xffffffff;
	uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
	uint64_t other = a_low * (b >> 32) + (middle & 0xffffffff);

	return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
#endif
}

/* These three give what fastrand_below(), fastrand_double() and fastrand_bytes() would. */
static __inline__ uint64_t fastrand_reserve_below(struct fastrand_reserve *reserve, uint64_t bound)
{
	uint64_t word;

	do
		word = fastrand_reserve_u64(reserve);
	while (__builtin_expect(word * bound < bound, 0) && word * bound < -bound % bound);
	return fastrand_internal_high_product(word, bound);
}

static __inline__ double fastrand_reserve_double(struct fastrand_reserve *reserve)
{
	return FASTRAND_CAST(double, fastrand_reserve_u64(reserve) >> 11) / 9007199254740992.0;
}

static __inline__ void fastrand_reserve_bytes(struct fastrand_reserve *reserve, void *out,
					      size_t len)
{
	unsigned char *cursor = reserve->next;

	if (__builtin_constant_p(len) && len && len <= 64 &&
	    __builtin_expect(fastrand_internal_has(reserve, len), 1)) {
		reserve->next = cursor + len;
		__asm__ __volatile__("" : : : "memory");
		__builtin_memcpy(out, cursor, len);
		__builtin_memset(cursor, 0, len);
		__asm__ __volatile__("" : : : "memory");
		if (fastrand_internal_holds(reserve))
			return;
	}
	fastrand_internal_reserve_bytes(reserve, out, len);
}

/* Durations */

/* From @low to @high nanoseconds, both included. -EINVAL: @low is negative, or the longer. */
FASTRAND_API int fastrand_duration_ns(int64_t *out, int64_t low, int64_t high);
FASTRAND_API int fastrand_rng_duration_ns(struct fastrand_rng *rng, int64_t *out, int64_t low,
					  int64_t high);

/* The rest is inline, since the layout of a timespec depends on the program's _TIME_BITS. */
#if !defined(__STRICT_ANSI__) || defined(_POSIX_C_SOURCE) || defined(TIME_UTC)
/* -1 for a duration that is negative, malformed, or longer than 292 years. */
static __inline__ int64_t fastrand_internal_nanoseconds(const struct timespec *duration)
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
static __inline__ int fastrand_rng_duration(struct fastrand_rng *rng, struct timespec *out,
					    const struct timespec *low, const struct timespec *high)
{
	int64_t drawn;
	int err = fastrand_rng_duration_ns(rng, &drawn, fastrand_internal_nanoseconds(low),
					   fastrand_internal_nanoseconds(high));

	if (err)
		return err;
#ifdef __LP64__ /* where a compiler may call the casts useless */
	out->tv_sec = drawn / 1000000000;
	out->tv_nsec = drawn % 1000000000;
#else
	out->tv_sec = FASTRAND_CAST(time_t, drawn / 1000000000);
	out->tv_nsec = FASTRAND_CAST(long, drawn % 1000000000);
#endif
	return 0;
}

static __inline__ int fastrand_duration(struct timespec *out, const struct timespec *low,
					const struct timespec *high)
{
	return fastrand_rng_duration(FASTRAND_NULL, out, low, high);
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
/* The same as a function. SIZE_MAX if that would overflow. */
FASTRAND_API size_t fastrand_nanoid_size(size_t length);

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

/* What an error that a call of this library returned means, as a phrase. Either sign will do. */
FASTRAND_API const char *fastrand_strerror(int error);

/* The generators' names, for @index from 0 until NULL. */
FASTRAND_API const char *fastrand_algorithm_name(size_t index);
/* The usual spelling of any name that fastrand_options takes, or NULL if it is unknown. */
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
/* Slow but safe: there is no state to use, so every call goes to the kernel. */
#define FASTRAND_STATUS_STATELESS (UINT64_C(1) << 6)
/* FASTRAND_ALGORITHM names no generator, and "auto" is used in its place. */
#define FASTRAND_STATUS_BAD_ENVIRONMENT (UINT64_C(1) << 7)
/* FASTRAND_DEVICE is neither "on" nor "off", and is ignored. */
#define FASTRAND_STATUS_BAD_DEVICE_VARIABLE (UINT64_C(1) << 8)
/* Wherever getrandom would differ, so does this, at most two clock ticks later. */
#define FASTRAND_STATUS_FOLLOWS_KERNEL (UINT64_C(1) << 9)
/* The kernel detects clones, and this instance takes its seeds from a callback instead. */
#define FASTRAND_STATUS_BEHIND_KERNEL (UINT64_C(1) << 10)

/* When clones of this virtual machine begin to differ. */
#define FASTRAND_CLONES_UNDETECTED 0
#define FASTRAND_CLONES_REPORTED 1 /* once the kernel reports them */
#define FASTRAND_CLONES_IMMEDIATE 2 /* from the first call that begins after the restore */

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
	/* FASTRAND_CLONES_*, and what is watched: "none", or words such as "vmclock module". */
	uint64_t clone_detection;
	const char *clone_detection_source;
	/* Why the level is no higher, as a phrase. NULL at the highest. */
	const char *clone_detection_problem;
};

/* clang-format off */
#define FASTRAND_STATUS_INIT \
	{ sizeof(struct fastrand_status), FASTRAND_NULL, FASTRAND_NULL, FASTRAND_NULL, \
	  FASTRAND_NULL, 0, 0, 0, 0, 0, 0, FASTRAND_NULL, FASTRAND_NULL }
/* clang-format on */
FASTRAND_API void fastrand_status_init(struct fastrand_status *status, size_t size);

/* Seeds a generator that needs it, and may fail as fastrand_fill() does. -EINVAL: a wrong size. */
FASTRAND_API int fastrand_get_status(struct fastrand_status *status);
FASTRAND_API int fastrand_rng_get_status(struct fastrand_rng *rng, struct fastrand_status *status);

#define FASTRAND_WITNESSES 2

/* Words that change when the machine may have been cloned. Set size before the call. */
struct fastrand_witnesses {
	size_t size;
	/* Never NULL, and readable for as long as the library is loaded. */
	const volatile uint64_t *words[FASTRAND_WITNESSES];
	uint64_t values[FASTRAND_WITNESSES];
};

/*
 * For a buffer that cannot be a reserve. Call it before each refill, and refill from the same
 * generator. Bytes count only if, after they are copied out, each word still has its value. No word
 * tells of a fork. -ENOTSUP: there is no state or no such word, so keep no buffer.
 */
FASTRAND_API FASTRAND_CHECKED int fastrand_get_witnesses(struct fastrand_witnesses *witnesses);
FASTRAND_API FASTRAND_CHECKED int fastrand_rng_get_witnesses(struct fastrand_rng *rng,
							     struct fastrand_witnesses *witnesses);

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

#if defined(__cplusplus) && __cplusplus >= 201103L
extern "C++" {
#include <type_traits>

/* A shuffle moves bytes, which would corrupt an object that points into itself. */
template <class T> void *fastrand_internal_bytes_of(T *base)
{
	typedef typename std::remove_all_extents<T>::type element;

	static_assert(std::is_trivially_move_constructible<element>::value,
		      "this type cannot be moved as bytes: use std::shuffle with fastrand::engine");
	return base;
}

template <class T> void fastrand_shuffle(T *base, size_t count, size_t size)
{
	fastrand_shuffle(fastrand_internal_bytes_of(base), count, size);
}

template <class T> void fastrand_rng_shuffle(fastrand_rng *rng, T *base, size_t count, size_t size)
{
	fastrand_rng_shuffle(rng, fastrand_internal_bytes_of(base), count, size);
}
}
#endif

#endif
