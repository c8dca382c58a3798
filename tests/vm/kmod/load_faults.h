/* SPDX-License-Identifier: GPL-2.0 */
/* Failures of the load path that the kernel's fault injection cannot cause, or cannot time. */
#ifndef FR_TEST_LOAD_FAULTS_H
#define FR_TEST_LOAD_FAULTS_H

#include <linux/miscdevice.h>
#include <linux/percpu.h>

void __percpu *fr_test_alloc_percpu(size_t size, size_t alignment);
int fr_test_timers_init(void);
int fr_test_misc_register(struct miscdevice *node);

#undef alloc_percpu
#define alloc_percpu(type) fr_test_alloc_percpu(sizeof(type), __alignof__(type))

#endif
