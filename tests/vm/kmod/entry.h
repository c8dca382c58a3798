/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The ioctls that only the test build has, on the ordinary nodes. */
#ifndef TESTS_ENTRY_H
#define TESTS_ENTRY_H

#include <fastrand_ioctl.h>
#include "tests/unit/support/script.h"

/* On arm64; x86-64 has fewer. */
#define SCRATCH_REGISTERS 18

struct script_call {
	struct script script;
	__aligned_u64 out;
};

/* The calling CPU's generator for this node. */
struct secrets {
	u8 key[FR_MAX_KEY_SIZE];
	u8 v[FR_IV_SIZE];
	u8 pool[32];
	/* The latest entropy drawn from the kernel, while recording is on. */
	u8 entropy[FR_MAX_KEY_SIZE];
};

struct interrupted_read {
	__aligned_u64 out;
	__aligned_u64 len;
	/* The key before the read, and the part of the kernel stack that it could use, after it. */
	u8 key[FR_MAX_KEY_SIZE];
	u64 stack[1024];
	/* The scratch registers as the generator last began to wipe its stack. */
	u64 registers[SCRATCH_REGISTERS];
};

#define TEST_IOC_SCRIPT _IOW(FASTRAND_IOC_TYPE, 0xF0, struct script_call)
#define TEST_IOC_SECRETS _IOR(FASTRAND_IOC_TYPE, 0xF1, struct secrets)
#define TEST_IOC_RECORD_ENTROPY _IO(FASTRAND_IOC_TYPE, 0xF2)
/* Repeats a read until a timer tick lands in one. */
#define TEST_IOC_INTERRUPTED_READ _IOWR(FASTRAND_IOC_TYPE, 0xF3, struct interrupted_read)
/* Whether the used part of the calling CPU's buffer is all zeros: 1 or 0. */
#define TEST_IOC_BUFFER_IS_WIPED _IO(FASTRAND_IOC_TYPE, 0xF4)

#endif
