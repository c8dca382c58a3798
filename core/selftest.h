/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef FR_SELFTEST_H
#define FR_SELFTEST_H

#include "choice.h"

#define FR_SELFTEST_SCRATCH 2304

/*
 * Known-answer test of instantiate, generate and reseed, through the cipher that @gen is bound to
 * and over lengths that reach its widest loop and its tail. Leaves @gen wiped. Returns 0, the
 * cipher's error, or -EBADMSG for a wrong answer.
 */
FR_PRIVATE int fr_selftest(struct fr_generator *gen, u8 scratch[FR_SELFTEST_SCRATCH]);

#endif
