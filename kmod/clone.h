/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FR_CLONE_H
#define FR_CLONE_H

#include <linux/types.h>

int fr_clone_init(void);
void fr_clone_exit(void);

bool fr_clones_detected(void);
/* "none", "reported" or "immediate". */
const char *fr_clone_detection_level(void);
/* Those of "vmgenid vmclock kernel" that apply, or "none". */
const char *fr_clone_detection_source(void);
/* What reseeds the kernel's generator in a clone: "module", "notice", "clocks" or "none". */
const char *fr_kernel_protection(void);

#endif
