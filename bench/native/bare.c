// SPDX-License-Identifier: MIT
/* Floors to measure against. Neither is a generator: they do only the work that none can avoid. */
#include <string.h>

#include "core/builtin.h"
#include "subject.h"

#define BUFFER_SIZE 4096

/*
 * AES-256's fourteen rounds on eight vectors, stored. @len is a multiple of the batch. There is no
 * counter: where one port runs both, its additions would take turns from the rounds.
 */
/* clang-format off */
#define DEFINE_AES_LOOP(name, features, bytes, round, in_out, in)                       \
	__attribute__((target(features))) static void name(uint8_t *out, size_t len)    \
	{                                                                               \
		typedef uint64_t vector __attribute__((vector_size(bytes), may_alias)); \
		vector key = { 2, 3 }, x[8] = { { 1 } };                                \
                                                                                        \
		for (vector *to = (vector *)out; to < (vector *)(out + len); to += 8) { \
			_Pragma("GCC unroll 112")                                       \
			for (int i = 0; i < 14 * 8; i++)                                \
				__asm__ volatile("" round : in_out(x[i % 8]) : in(key)); \
			_Pragma("GCC unroll 8")                                         \
			for (int i = 0; i < 8; i++)                                     \
				to[i] = x[i];                                           \
		}                                                                       \
	}
/* clang-format on */

#if defined(__x86_64__)
DEFINE_AES_LOOP(aes_512, "avx512f", 64, "vaesenc %1, %0, %0", "+v", "v")
DEFINE_AES_LOOP(aes_256, "avx2", 32, "vaesenc %1, %0, %0", "+x", "x")
DEFINE_AES_LOOP(aes_128, "sse2", 16, "aesenc %1, %0", "+x", "x")
#elif defined(__aarch64__)
DEFINE_AES_LOOP(aes_128, "arch=armv8-a", 16,
		".arch_extension aes\n\taese %0.16b, %1.16b\n\taesmc %0.16b, %0.16b", "+w", "w")
#endif

static void (*aes_loop)(uint8_t *out, size_t len);

static void choose_widest_loop(void)
{
	u32 features = fr_cpu_features();

#if defined(__x86_64__)
	if (features & FR_CPU_VAES && features & FR_CPU_AVX2)
		aes_loop = features & FR_CPU_AVX512 ? aes_512 : aes_256;
	else if (features & FR_CPU_AESNI)
		aes_loop = aes_128;
#elif defined(__aarch64__)
	if (features & FR_CPU_ARM_AES)
		aes_loop = aes_128;
#else
	(void)features;
#endif
}

/* Copies from a buffer and wipes it, with no thought for threads, forks, signals or keys. */
__attribute__((noinline)) static bool take_from_buffer(uint8_t *out, size_t len)
{
	static _Alignas(MIN_BUFFER) uint8_t buffer[BUFFER_SIZE];
	static size_t used = BUFFER_SIZE;

	if (len > BUFFER_SIZE - used) {
		aes_loop(buffer, BUFFER_SIZE);
		used = 0;
	}
	if (len == 16) {
		memcpy(out, buffer + used, 16);
		memset(buffer + used, 0, 16);
	} else {
		memcpy(out, buffer + used, len);
		memset(buffer + used, 0, len);
	}
	used += len;
	return true;
}

DEFINE_RUN(run_aes, len % BUFFER_SIZE == 0 && (aes_loop(out, len), true))
DEFINE_RUN(run_buffer, len <= BUFFER_SIZE && take_from_buffer(out, len))

run_fn *find_bare_subject(const char *name)
{
	static const struct subject subjects[] = {
		{ "bare-aes", run_aes },
		{ "bare-buffer", run_buffer },
		{ 0 },
	};

	if (!aes_loop)
		choose_widest_loop();
	return aes_loop ? find_in(subjects, name) : NULL;
}
