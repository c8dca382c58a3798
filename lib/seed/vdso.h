/* SPDX-License-Identifier: MIT */
/* The data pages that the kernel maps just below the vDSO. */
#ifndef FR_VDSO_H
#define FR_VDSO_H

#include "lib/compiler.h"

/* Whether the page so many below the vDSO is the kernel's. @words is NULL if reading would fault. */
FR_PRIVATE bool fr_vdso_data_page(size_t below, const volatile u64 **words);

/* The word that the kernel raises at each reseed, from Linux 6.11, as confirmed just now; or NULL. */
FR_PRIVATE const volatile u64 *fr_vdso_generation(void);

#endif
