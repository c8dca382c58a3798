/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How deep secrets may lie in the stack below a caller, and the wipe that reaches them. */
#ifndef FR_STACK_H
#define FR_STACK_H

#include "compiler.h"
#include "platform.h"

#ifdef __KERNEL__
#include <asm/ptrace.h>

/* An interrupt saves every register on the task's stack, and its first calls save some again. */
#define FR_INTERRUPT_DEPTH (sizeof(struct pt_regs) + 256)
/* The frame that borrows the vector registers for a cipher. On arm64 it may hold a copy of them. */
#define FR_WRAPPER_STACK_DEPTH (IS_ENABLED(CONFIG_ARM64) ? 640 : 64)
#else
#define FR_INTERRUPT_DEPTH 0
#define FR_WRAPPER_STACK_DEPTH 0
#endif

/* The most that a cipher may declare. */
#define FR_MAX_STACK_DEPTH 1600
/* The frames of a construction above its cipher: in a plain request, and while it takes input. */
#define FR_REQUEST_STACK_DEPTH 320
#define FR_INPUT_STACK_DEPTH 512
/* Covers any call into core/. */
#define FR_STACK_ALL (FR_INPUT_STACK_DEPTH + FR_WRAPPER_STACK_DEPTH + FR_MAX_STACK_DEPTH)

_Static_assert(FR_REQUEST_STACK_DEPTH <= FR_INPUT_STACK_DEPTH, "FR_STACK_ALL covers a request");

/* The constant @depth. The build fails if it is over @limit. */
#define FR_DEPTH_WITHIN(depth, limit) ((depth) + 0 * sizeof(char[(depth) <= (limit) ? 1 : -1]))

/* A depth is measured on optimised 64-bit builds; any other build gets the largest there is. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__SANITIZE_ADDRESS__) && \
	defined(__LP64__) && !defined(FR_OLD_GCC)
#define FR_STACK_DEPTH(optimised) FR_DEPTH_WITHIN(optimised, FR_MAX_STACK_DEPTH)
#else
#define FR_STACK_DEPTH(optimised) FR_MAX_STACK_DEPTH
#endif

FR_PRIVATE void fr_zero_stack(size_t depth);

#ifdef __KERNEL__
/* Those that a callee need not restore. A memcpy leaves a whole key in them. */
static __always_inline void fr_clear_scratch_registers(void)
{
	/* clang-format off */
#ifdef CONFIG_X86_64
	asm volatile(".irp r,eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\n\txor %%\\r, %%\\r\n\t.endr"
		: : : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc", "memory");
#else
	asm volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n\tmov x\\n, #0\n\t.endr"
		: : : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
		"x12", "x13", "x14", "x15", "x16", "x17", "memory");
#endif
	/* clang-format on */
}
#endif

/* For a depth that is known only at run time, but is made of parts that were checked. */
FR_INLINE void fr_wipe_stack_unchecked(size_t depth)
{
#ifdef __KERNEL__
	/* First, or an interrupt during the wipe would save them below it. */
	fr_clear_scratch_registers();
#endif
	fr_zero_stack(depth + FR_INTERRUPT_DEPTH);
}

/* Zeroes the constant @depth, at most FR_STACK_ALL, of the stack that the caller's callees used. */
#define fr_wipe_stack(depth) fr_wipe_stack_unchecked(FR_DEPTH_WITHIN(depth, FR_STACK_ALL))

#endif
