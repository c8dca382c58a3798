/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What a cipher does before it returns. Each operation works in a function that is not inlined and
 * then scrubs, so the compiler cannot move a use of a secret past the scrubbing.
 */
#ifndef FR_SCRUB_H
#define FR_SCRUB_H

#include "primitives.h"

/* clang-format off */
#define FR_FOR_REGISTERS(numbers, instruction) ".irp n," numbers "\n\t" instruction "\n\t.endr\n\t"
#define FR_REGISTERS_0_7(p) p "0", p "1", p "2", p "3", p "4", p "5", p "6", p "7"
#define FR_REGISTERS_8_15(p) p "8", p "9", p "10", p "11", p "12", p "13", p "14", p "15"
#define FR_REGISTERS_16_31(p) \
	p "16", p "17", p "18", p "19", p "20", p "21", p "22", p "23", \
	p "24", p "25", p "26", p "27", p "28", p "29", p "30", p "31"
#define FR_NUMBERS_0_7 "0,1,2,3,4,5,6,7"
#define FR_NUMBERS_0_15 FR_NUMBERS_0_7 ",8,9,10,11,12,13,14,15"
#define FR_NUMBERS_16_31 "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"

/* A vector cipher sets VECTOR_BYTES first. Flags like -march=native can widen any file. */
#if defined(__x86_64__) && \
	(defined(__AVX512F__) || (defined(VECTOR_BYTES) && VECTOR_BYTES == 64))
/* The mask registers too, where gcc parks scalars. */
#define FR_CLEAR_VECTOR_REGISTERS() __asm__ __volatile__( \
	FR_FOR_REGISTERS(FR_NUMBERS_0_15, "vpxor %%xmm\\n, %%xmm\\n, %%xmm\\n") \
	FR_FOR_REGISTERS(FR_NUMBERS_16_31, "vpxord %%xmm\\n, %%xmm\\n, %%xmm\\n") \
	FR_FOR_REGISTERS(FR_NUMBERS_0_7, "kxorw %%k\\n, %%k\\n, %%k\\n") "vzeroupper" \
	: : : FR_REGISTERS_0_7("xmm"), FR_REGISTERS_8_15("xmm"), FR_REGISTERS_16_31("xmm"), \
	FR_REGISTERS_0_7("k"), "memory")
#elif defined(__x86_64__) && (defined(__AVX__) || (defined(VECTOR_BYTES) && VECTOR_BYTES == 32))
#define FR_CLEAR_VECTOR_REGISTERS() __asm__ __volatile__( \
	FR_FOR_REGISTERS(FR_NUMBERS_0_15, "vpxor %%xmm\\n, %%xmm\\n, %%xmm\\n") "vzeroupper" \
	: : : FR_REGISTERS_0_7("xmm"), FR_REGISTERS_8_15("xmm"), "memory")
#elif defined(__x86_64__) && (defined(VECTOR_BYTES) || !defined(__KERNEL__))
#define FR_CLEAR_VECTOR_REGISTERS() __asm__ __volatile__( \
	FR_FOR_REGISTERS(FR_NUMBERS_0_15, "pxor %%xmm\\n, %%xmm\\n") \
	: : : FR_REGISTERS_0_7("xmm"), FR_REGISTERS_8_15("xmm"), "memory")
#elif defined(__i386__) && defined(__SSE__)
/* Given SSE, the compiler vectorises the portable ciphers. */
#ifdef __AVX__
#define FR_CLEAR_XMM "vxorps %%xmm\\n, %%xmm\\n, %%xmm\\n"
#else
#define FR_CLEAR_XMM "xorps %%xmm\\n, %%xmm\\n"
#endif
#define FR_CLEAR_VECTOR_REGISTERS() __asm__ __volatile__( \
	FR_FOR_REGISTERS(FR_NUMBERS_0_7, FR_CLEAR_XMM) : : : FR_REGISTERS_0_7("xmm"), "memory")
#elif defined(__aarch64__) && (defined(VECTOR_BYTES) || !defined(__KERNEL__))
/* A function that used v8 to v15 has overwritten them with its caller's values. */
#define FR_CLEAR_VECTOR_REGISTERS() __asm__ __volatile__( \
	FR_FOR_REGISTERS(FR_NUMBERS_0_7 "," FR_NUMBERS_16_31, "movi v\\n\\().16b, #0") \
	: : : FR_REGISTERS_0_7("v"), FR_REGISTERS_16_31("v"), "memory")
#else
/* Portable code in the kernel is compiled without vector registers, and must not touch them. */
#define FR_CLEAR_VECTOR_REGISTERS() __asm__ __volatile__("" : : : "memory")
#endif
/* clang-format on */

#ifdef __OPTIMIZE__
#define FR_SCRUB() FR_CLEAR_VECTOR_REGISTERS()
#else
/* Unoptimised frames are larger than any depth that a cipher may declare. */
__attribute__((__noinline__, __no_sanitize_address__, __unused__)) static void fr_wipe_frames(void)
{
	u8 below_caller[48 << 10];

	fr_wipe(below_caller, sizeof(below_caller));
}

#define FR_SCRUB()                           \
	do {                                 \
		fr_wipe_frames();            \
		FR_CLEAR_VECTOR_REGISTERS(); \
	} while (0)
#endif

#endif
