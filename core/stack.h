/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef FR_STACK_H
#define FR_STACK_H

#include "platform.h"

/* Just under the kernel's limit for one frame. */
#define FR_STACK_ALL 1984

void fr_zero_stack(size_t depth);

#ifdef __KERNEL__
#include <asm/ptrace.h>

/* An interrupt saves every register on the task's stack, and its first calls save some again. */
#define FR_INTERRUPT_DEPTH (sizeof(struct pt_regs) + 256)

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

/* Zeroes @depth bytes, at most FR_STACK_ALL, of the stack that the caller's callees used. */
static inline __attribute__((__always_inline__)) void fr_wipe_stack(size_t depth)
{
#ifdef __KERNEL__
	/* First, or an interrupt during the wipe would save them below it. */
	fr_clear_scratch_registers();
	depth += FR_INTERRUPT_DEPTH;
#endif
	fr_zero_stack(depth);
}

#endif
