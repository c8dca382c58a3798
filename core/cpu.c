// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Userspace only: the kernel has its own record of the CPU's features. */
#include "builtin.h"

#if defined(__x86_64__)
#include <cpuid.h>

/* The registers that the operating system saves: XMM and YMM; then masks and the rest of ZMM. */
#define XCR0_AVX 0x06U
#define XCR0_AVX512 0xe6U
/* GCC 7's cpuid.h has no bit_VAES. */
#define CPUID_VAES (1U << 9)

static bool has_all(u32 bits, u32 wanted)
{
	return (bits & wanted) == wanted;
}

u32 fr_cpu_features(void)
{
	u32 features = 0, eax, ebx, ecx, edx, xcr0;

	/* Few queries, since each one traps in a virtual machine. */
	__cpuid(1, eax, ebx, ecx, edx);
	if (has_all(ecx, bit_AES | bit_SSSE3))
		features |= FR_CPU_AESNI;
	if (!has_all(ecx, bit_OSXSAVE | bit_AVX))
		return features;
	__asm__ __volatile__("xgetbv" : "=a"(xcr0), "=d"(edx) : "c"(0));
	if (!has_all(xcr0, XCR0_AVX) || !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx))
		return features;
	if (ebx & bit_AVX2)
		features |= FR_CPU_AVX2;
	if (ecx & CPUID_VAES)
		features |= FR_CPU_VAES;
	if (has_all(xcr0, XCR0_AVX512) && has_all(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512VL))
		features |= FR_CPU_AVX512;
	return features;
}

#elif defined(__aarch64__)
#include <sys/auxv.h>

u32 fr_cpu_features(void)
{
	unsigned long hwcap = getauxval(AT_HWCAP);

	return (hwcap & HWCAP_ASIMD ? FR_CPU_NEON : 0) | (hwcap & HWCAP_AES ? FR_CPU_ARM_AES : 0);
}

#else
u32 fr_cpu_features(void)
{
	return 0;
}
#endif
