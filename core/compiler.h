/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Which vector ciphers this compiler builds for its target. The files of the others compile to
 * nothing, so any build can take all of core/, whichever target its flags select.
 */
#ifndef FR_COMPILER_H
#define FR_COMPILER_H

/*
 * GCC 7 knows neither VAES nor the pragma that unrolls a loop. Without the pragma a cipher's state
 * may lie on the stack, and that of AVX-512 is larger than any wipe.
 */
#if !defined(__clang__) && __GNUC__ < 8
#define FR_OLD_GCC
#endif

/* These have a switch of its own for 512-bit vectors, which `zig cc` turns off for a plain CPU. */
#if defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21
#define FR_TARGET_AVX512 "avx512f,avx512bw,avx512vl,evex512"
#else
#define FR_TARGET_AVX512 "avx512f,avx512bw,avx512vl"
#endif

#if defined(__x86_64__)
#define FR_HAVE_X86_VECTORS
#ifndef FR_OLD_GCC
#define FR_HAVE_VAES_AND_AVX512
#endif
#elif defined(__AARCH64EL__)
#define FR_HAVE_ARM64_VECTORS
#endif

#endif
