// SPDX-License-Identifier: MIT
#include "registers.h"

#include "core/builtin.h"
#include "lib/seed/processor.h"

FR_NOINLINE FR_CLEARS_REGISTERS("all-gpr") void fr_clear_registers(void)
{
	/* No caller keeps a value in these across a call, so none is named as clobbered. */
#if defined(__x86_64__)
	u32 features = fr_features();

	if (features & FR_CPU_AVX512)
		__asm__ __volatile__(".irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
				     "vpxord %xmm\\n, %xmm\\n, %xmm\\n\n.endr");
	if (features & FR_CPU_AVX2)
		__asm__ __volatile__("vzeroupper");
	__asm__ __volatile__(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
			     "pxor %xmm\\n, %xmm\\n\n.endr");
#elif defined(__i386__)
	/* libc uses them wherever the CPU has them, whatever this build's flags. */
	if (__builtin_cpu_supports("sse"))
		__asm__ __volatile__(".irp n,0,1,2,3,4,5,6,7\nxorps %xmm\\n, %xmm\\n\n.endr");
#elif defined(__aarch64__)
	/* The low halves of v8 to v15 are the caller's. */
	__asm__ __volatile__(
		".irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
		"movi v\\n\\().2d, #0\n.endr\n"
		".irp n,8,9,10,11,12,13,14,15\nfmov d\\n, d\\n\n.endr");
#endif
}
