/* SPDX-License-Identifier: MIT */
/*
 * System calls, made directly: libc's are cancellation points, and a program may have pointed the
 * name getrandom at this library. Each returns a negative errno on failure.
 */
#ifndef FR_KERNEL_H
#define FR_KERNEL_H

#include "lib/compiler.h"

/* For reading, and without waiting. */
FR_PRIVATE int fr_open_file(const char *path, int more_flags);
FR_PRIVATE long fr_read_file(int fd, void *out, size_t len);
FR_PRIVATE void fr_close_file(int fd);

/* Waits until the kernel's generator is ready. -ENOSYS: no getrandom. -EPERM: any refusal. */
FR_PRIVATE int fr_kernel_entropy(u8 *out, size_t len);

#endif
