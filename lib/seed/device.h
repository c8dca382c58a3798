/* SPDX-License-Identifier: MIT */
/* The module's device and the kernel's vmclock device, and the pages that they share. */
#ifndef FR_DEVICE_H
#define FR_DEVICE_H

#include "fastrand_ioctl.h"
#include "lib/compiler.h"

/* Stands in for the module's page. It has no flag set. */
FR_EXTERN const struct fastrand_page fr_no_page;

/*
 * Reads @len bytes, which may be none, from the module's device, and maps whichever pages are on
 * offer. Returns 0, or a negative errno: -ENODEV if some other file has the device's name.
 */
FR_PRIVATE int fr_devices_read(u8 *out, size_t len);

/* The page of the module that is loaded, or fr_no_page. A page is never unmapped. */
FR_PRIVATE const volatile struct fastrand_page *fr_module_page(void);
/* NULL until a vmclock page is mapped. */
FR_PRIVATE const volatile u64 *fr_vmclock_word(void);

#endif
