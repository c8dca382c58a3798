/* SPDX-License-Identifier: GPL-2.0 */
/* A clock that a test can stop and step, since every real tick ends a seed. */
#ifndef FR_TEST_CLOCK_H
#define FR_TEST_CLOCK_H

#include <linux/jiffies.h>

extern unsigned long long fr_test_stopped_jiffies;

#define get_jiffies_64() (READ_ONCE(fr_test_stopped_jiffies) ?: get_jiffies_64())

#endif
