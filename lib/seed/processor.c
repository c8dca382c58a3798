// SPDX-License-Identifier: MIT
#include "processor.h"

#include "core/builtin.h"

#define KNOWN (1U << 31)
/* Intel's advice: ten failures in a row mean that the unit is broken. */
#define RANDOM_TRIES 10

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

static bool has_random_instruction(void)
{
	u32 eax, ebx, ecx, edx;

	return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx & bit_RDRND;
}

static bool try_random_word(unsigned long *word)
{
	bool valid;

	__asm__ __volatile__("rdrand %0; setc %1" : "=r"(*word), "=q"(valid) : : "cc");
	return valid;
}

#elif defined(__aarch64__)
#include <sys/auxv.h>

#define HAS_RNDR (1UL << 16) /* HWCAP2_RNG, which older headers lack */

static bool has_random_instruction(void)
{
	return getauxval(AT_HWCAP2) & HAS_RNDR;
}

static bool try_random_word(unsigned long *word)
{
	u32 valid;

	/* RNDR, by its number, for assemblers that lack the name. */
	__asm__ __volatile__("mrs %0, s3_3_c2_c4_0; cset %w1, ne"
			     : "=r"(*word), "=r"(valid)
			     :
			     : "cc");
	return valid;
}

#else
static bool has_random_instruction(void)
{
	return false;
}

static bool try_random_word(unsigned long *word)
{
	*word = 0;
	return false;
}
#endif

u32 fr_features(void)
{
	static _Atomic u32 remembered;
	u32 features = remembered;

	if (fr_unlikely(!features))
		remembered = features = fr_cpu_features() | KNOWN;
	return features & ~KNOWN;
}

bool fr_cpu_random(u8 out[FR_CPU_RANDOM_SIZE])
{
	static _Atomic u32 remembered;
	unsigned long word = 0;

	if (!remembered)
		remembered = KNOWN | has_random_instruction();
	if (remembered == KNOWN)
		return false;
	for (size_t at = 0; at < FR_CPU_RANDOM_SIZE; at += sizeof(word)) {
		/* Some AMD CPUs report success and give all ones. */
		for (int tries = 1; !try_random_word(&word) || word == ~0UL; tries++)
			if (tries == RANDOM_TRIES)
				return false;
		memcpy(out + at, &word, sizeof(word));
	}
	fr_wipe(&word, sizeof(word));
	return true;
}
