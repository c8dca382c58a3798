/* SPDX-License-Identifier: MIT */
/* Following the kernel's reseeds through the vDSO's getrandom, which Linux has from 6.11. */
#ifndef FR_VDSO_H
#define FR_VDSO_H

#include "compiler.h"

/* Room for the vDSO's state. It starts zeroed, and a fork must zero it again. */
#define FR_VDSO_STATE_SIZE 512

bool fr_vdso_exists(void);

/* Bytes that differ between clones once the kernel has reseeded. False if none can be had. */
bool fr_vdso_draw(void *state, u8 *out, size_t len);

/* The word that the kernel raises at each reseed, if a call on @state proves it now; else NULL. */
const volatile u64 *fr_vdso_generation(void *state);

#endif
