/* SPDX-License-Identifier: MIT */
/*
 * A program may be built with a sanitizer though the library is not. The sanitizer then sees
 * neither the library's stores nor its atomic instructions, and has to be told of them. These
 * symbols are NULL in any other program.
 */
#ifndef FR_SANITIZERS_H
#define FR_SANITIZERS_H

#include "compiler.h"

#if __has_include(<valgrind/drd.h>)
#include <valgrind/helgrind.h>
/* Second, since it replaces some of the other's macros. */
#include <valgrind/drd.h>
#endif

#define FR_IF_LINKED __attribute__((__weak__, __visibility__("default")))

FR_IF_LINKED void __msan_unpoison(const volatile void *address, size_t len);
FR_IF_LINKED void __msan_unpoison_param(size_t count);
FR_IF_LINKED void __tsan_acquire(void *address);
FR_IF_LINKED void __tsan_release(void *address);
FR_IF_LINKED void __tsan_go_start(void);

/* Go's race detector has functions of the same names, which take other arguments. */
static inline bool fr_tsan_listens(void)
{
	return __tsan_acquire && !__tsan_go_start;
}

/* The fast path tells them nothing, so it is closed while one listens. */
static inline bool fr_sanitizer_listens(void)
{
	return __msan_unpoison || fr_tsan_listens();
}

static inline void fr_announce_write(const void *address, size_t len)
{
	if (fr_unlikely(__msan_unpoison))
		__msan_unpoison(address, len);
}

/* Just before a call into the program. */
static inline void fr_announce_arguments(size_t count)
{
	if (fr_unlikely(__msan_unpoison_param))
		__msan_unpoison_param(count);
}

static inline void fr_announce_claim(void *lock)
{
	if (fr_unlikely(fr_tsan_listens()))
		__tsan_acquire(lock);
}

static inline void fr_announce_release(void *lock)
{
	if (fr_unlikely(fr_tsan_listens()))
		__tsan_release(lock);
}

/* valgrind's race checkers know only libc's locks, and so must not look at memory that has none. */
static inline void fr_announce_lock_free(const void *address, size_t len)
{
#ifdef VALGRIND_HG_DISABLE_CHECKING
	VALGRIND_HG_DISABLE_CHECKING(address, len);
	ANNOTATE_BENIGN_RACE_SIZED(address, len, "");
#else
	(void)address;
	(void)len;
#endif
}

#endif
