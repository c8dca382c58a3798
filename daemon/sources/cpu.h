/* SPDX-License-Identifier: MIT */
/* The processor's seed instruction: RDSEED on x86, RNDRRS on arm64. */
#ifndef DAEMON_CPU_H
#define DAEMON_CPU_H

#include <sys/types.h>

/*
 * Writes up to @len bytes in a bounded time, and returns how many. Returns -EAGAIN if the processor
 * has none to give just now, and -ENODEV if it lacks the instruction.
 */
ssize_t cpu_read_seed(void *out, size_t len);

#endif
