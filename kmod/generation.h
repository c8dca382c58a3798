/* SPDX-License-Identifier: GPL-2.0 */
/* The generation: a number whose every change makes each generator, here or in a program, reseed. */
#ifndef FR_GENERATION_H
#define FR_GENERATION_H

#include "counters.h"
#include "page.h"

int fr_generation_init(void);
void fr_generation_exit(void);

/* Safe in any context. Whoever sees the new generation also sees what was written before it. */
void fr_generation_raise(enum fr_cause cause);
enum fr_cause fr_generation_last_cause(void);

#endif
