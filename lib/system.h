/* SPDX-License-Identifier: MIT */
/*
 * What the library needs of the compiler and the process. Apart from fr_refuse(), all of it may run
 * in a signal handler, and none of it is a cancellation point.
 */
#ifndef FR_SYSTEM_H
#define FR_SYSTEM_H

#include "core/platform.h"

#define fr_likely(condition) __builtin_expect(!!(condition), 1)
#define fr_unlikely(condition) __builtin_expect(!!(condition), 0)
/* Orders memory accesses as a signal handler of this thread sees them. */
#define fr_barrier() __asm__ __volatile__("" : : : "memory")
#define fr_frame() ((uintptr_t)__builtin_dwarf_cfa())

/* The next signal or lazy symbol binding would write what is left in registers to the stack. */
#if __has_attribute(__zero_call_used_regs__) && (defined(__x86_64__) || defined(__aarch64__))
#define FR_CLEARS_REGISTERS(which) __attribute__((__zero_call_used_regs__(which)))
#else
#define FR_CLEARS_REGISTERS(which)
#endif
#define FR_LEAVES_NO_TRACE FR_CLEARS_REGISTERS("used")

/* Also those that the ciphers and libc used. */
void fr_clear_registers(void);

/* Real time also passes in suspend, and jumps when a restored machine sets its clock. */
struct fr_instant {
	u64 monotonic_ms;
	u64 real_ms;
};

struct fr_instant fr_now(void);
/* By whichever clock has moved more. */
u64 fr_ms_since(struct fr_instant then);
u64 fr_real_time_ns(void);

/* libc's own are cancellation points. They return a negative errno on failure. */
int fr_open(const char *path);
long fr_read(int fd, void *out, size_t len);
void fr_close(int fd);

/* Writes "libfastrand: WHAT: DETAIL" to standard error and aborts. */
__attribute__((__noreturn__, __cold__)) void fr_die(const char *what, const char *detail);

/* Writes the message, if there is room for one, and returns @err. */
__attribute__((__format__(__printf__, 4, 5))) int fr_refuse(int err, char *error, size_t error_size,
							    const char *format, ...);

#endif
