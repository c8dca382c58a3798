/* SPDX-License-Identifier: MIT */
/* The next signal or lazy symbol binding would write what is left in registers to the stack. */
#ifndef FR_REGISTERS_H
#define FR_REGISTERS_H

#include "lib/compiler.h"

/* On 32-bit x86, only gcc is tested. */
#if __has_attribute(__zero_call_used_regs__) && (defined(__x86_64__) || defined(__aarch64__) || \
						 (defined(__i386__) && !defined(__clang__)))
#define FR_CLEARS_REGISTERS(which) __attribute__((__zero_call_used_regs__(which)))
#else
#define FR_CLEARS_REGISTERS(which)
#endif
#define FR_LEAVES_NO_TRACE FR_CLEARS_REGISTERS("used")

/* Also those that the ciphers and libc used. */
FR_PRIVATE void fr_clear_registers(void);

#endif
