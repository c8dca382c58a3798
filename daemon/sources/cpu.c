// SPDX-License-Identifier: MIT
#include "daemon/sources/cpu.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

/* The instruction fails often while other cores use it. This many failures take milliseconds. */
#define MAX_FAILURES 4096

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

static bool have_instruction(void)
{
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_RDSEED);
}

static bool try_word(unsigned long *word)
{
	bool ok;

	__asm__ __volatile__("rdseed %0" : "=r"(*word), "=@ccc"(ok));
	if (!ok)
		__builtin_ia32_pause();
	return ok;
}
#elif defined(__aarch64__)
#include <asm/hwcap.h>
#include <sys/auxv.h>

static bool have_instruction(void)
{
	return getauxval(AT_HWCAP2) & HWCAP2_RNG;
}

static bool try_word(unsigned long *word)
{
	unsigned int ok;

	/* RNDRRS by its encoding, which needs no -march. It sets Z on failure. */
	__asm__ __volatile__("mrs %0, s3_3_c2_c4_1\n\tcset %w1, ne"
			     : "=r"(*word), "=r"(ok)
			     :
			     : "cc");
	return ok;
}
#else
static bool have_instruction(void)
{
	return false;
}

static bool try_word(unsigned long *word)
{
	(void)word;
	return false;
}
#endif

ssize_t cpu_read_seed(void *out, size_t len)
{
	unsigned int failures = 0;
	size_t done = 0;
	unsigned long word;

	if (!have_instruction())
		return -ENODEV;
	while (done < len && failures < MAX_FAILURES) {
		size_t part = MIN(len - done, sizeof(word));

		if (try_word(&word)) {
			memcpy((char *)out + done, &word, part);
			done += part;
		} else {
			failures++;
		}
	}
	explicit_bzero(&word, sizeof(word));
	return done ? (ssize_t)done : -EAGAIN;
}
