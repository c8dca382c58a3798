// SPDX-License-Identifier: MIT
/*
 * The whole library as one translation unit, for the packages and for CMake. Compile it with the
 * flags in lib/cflags, and with the top of the tree and include/ on the include path.
 *
 * Only the public calls are external, and a shared object does not export them. Where two copies may
 * meet in one link, define FASTRAND_API as `static` and include this file before anything else, or
 * rename the calls that lib/libfastrand.map lists.
 */
#define FR_AMALGAMATION
/* `make sync-bindings` copies it from VERSION. */
#define FASTRAND_VERSION "0.3.0"

#ifndef FASTRAND_API
#define FASTRAND_API __attribute__((__visibility__("hidden")))
#endif

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
/* Or a 32-bit build fails on large inode numbers, and from 2038. */
#undef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#undef _TIME_BITS
#define _TIME_BITS 64

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "lib/libfastrand.c"

#include "core/blake3.c"
#include "core/builtin.c"
#include "core/choice.c"
#include "core/cpu.c"
#include "core/ctr_drbg.c"
#include "core/generator.c"
#include "core/key_erasure.c"
#include "core/policy.c"
#include "core/selftest.c"
#include "core/stack.c"
#include "core/portable/aes.c"
#include "core/portable/blake3.c"
#include "core/portable/chacha20.c"

/* Those for other CPUs compile to nothing. */
#define FR_UNIT armv8_
#include "core/vector/next_unit.h"
#include "core/arm64/armv8.c"

#undef FR_UNIT
#define FR_UNIT neon_
#include "core/vector/next_unit.h"
#include "core/arm64/neon.c"

#undef FR_UNIT
#define FR_UNIT aesni_
#include "core/vector/next_unit.h"
#include "core/x86/aesni.c"

#undef FR_UNIT
#define FR_UNIT avx2_
#include "core/vector/next_unit.h"
#include "core/x86/avx2.c"

#undef FR_UNIT
#define FR_UNIT avx512_
#include "core/vector/next_unit.h"
#include "core/x86/avx512.c"

#undef FR_UNIT
#define FR_UNIT vaes256_
#include "core/vector/next_unit.h"
#include "core/x86/vaes256.c"

#undef FR_UNIT
#define FR_UNIT vaes512_
#include "core/vector/next_unit.h"
#include "core/x86/vaes512.c"
/* NOLINTEND(bugprone-suspicious-include) */
