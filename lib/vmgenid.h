/* SPDX-License-Identifier: MIT */
#ifndef FR_VMGENID_H
#define FR_VMGENID_H

#include "core/platform.h"

/* Whether sysfs showed the kernel's vmgenid driver bound to a device when the library was loaded. */
bool fr_kernel_reports_clones(void);
/* The answer above means nothing, since this process cannot see /sys. */
bool fr_kernel_may_report_clones(void);

#endif
