/* SPDX-License-Identifier: MIT */
/*
 * A fork wipes every generator's state, but it copies the stacks, and a request works on its stack.
 * The child of a fork that overlapped a request therefore holds a live key of its parent's.
 */
#ifndef FR_FORKS_H
#define FR_FORKS_H

#include "core/platform.h"

FR_PRIVATE unsigned long fr_forks_ended(void);
/* Whether any thread has been inside libc's fork() since that count was taken. */
FR_PRIVATE bool fr_forked_since(unsigned long ended_then);

/* Never 0, and higher in a child of libc's fork() than in its parent. */
FR_PRIVATE unsigned long fr_process_number(void);
/* Differs in any child, unless the @flags rule out asking the kernel: then only after libc's fork. */
FR_PRIVATE u64 fr_process_identity(u64 flags);

#endif
