/* SPDX-License-Identifier: MIT */
/* Stands between the library and the world. With every field zero, the world is the real one. */
#ifndef TESTS_LIB_MOCK_H
#define TESTS_LIB_MOCK_H

#include <stdint.h>

#include "fastrand_ioctl.h"

struct mock {
	/* With a generation, the module is there. Its device gives bytes of 0xdd. */
	struct fastrand_page page;
	/* Not 0: the kernel's next seed is this byte repeated, and the one after is one higher. */
	int64_t entropy_byte;
	/* Not 0: what the clocks say, and the tick that is read in place. */
	uint64_t seconds, nanoseconds;
	/* So many of the next self-tests give a wrong answer. */
	int64_t selftests_fail;
	int64_t selftests_run;
	/* Each of the next so many seeds raises the generation. */
	int64_t raises;
	/* Not 0: the real seeds are copied to this descriptor. */
	int64_t seed_descriptor;
	/* Not 0: vmclock is mapped, and this is its word. */
	uint64_t vmclock;
	/* Not 0: the CPU's random instruction gives this byte. Otherwise, with known entropy, none. */
	int64_t cpu_byte;
	/* Not 0: the kernel's generation. Otherwise, with known entropy, the vDSO has no getrandom. */
	uint64_t vdso_generation;
	/* The tick cannot be read in place. */
	int64_t tick_is_hidden;
	/* So many of the next looks for a fork find one. */
	int64_t forks;
	int64_t fork_cannot_wipe;
	int64_t clocks_fail;
	/* What the kernel answers in place of entropy. */
	int64_t entropy_error;
	/* With known entropy: whether the kernel's vmgenid driver is bound. */
	int64_t vmgenid;
	/* Not 0: the process forks at this reading of the coarse clock, counted from now. */
	int64_t fork_at_clock;
	/* Each reading of the coarse clock moves it on by so many nanoseconds. */
	int64_t clock_step;
	int64_t device_reads;
};

extern __attribute__((__visibility__("default"))) volatile struct mock mock;

#endif
