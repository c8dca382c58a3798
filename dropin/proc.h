/* SPDX-License-Identifier: MIT */
/* What /proc tells of this process and of the kernel. */
#ifndef DROPIN_PROC_H
#define DROPIN_PROC_H

#include <stdbool.h>

/* Or -1 if /proc cannot be read. It makes only system calls that the loader has made too. */
long count_seccomp_filters(void);
bool kernel_is_in_fips_mode(void);

#endif
