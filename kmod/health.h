/* SPDX-License-Identifier: GPL-2.0 */
/* Self-tests after the load. A cipher that once gives a wrong answer gives no more output. */
#ifndef FR_HEALTH_H
#define FR_HEALTH_H

#include <linux/time64.h>

#include "core/cipher.h"

/* Notes that the self-tests of the load have just passed. */
void fr_health_init(void);

/* -EBADMSG if any cipher has ever given a wrong answer, or else why a test could not run. */
int fr_health_repeat_tests(void);

/* A failure raises the generation: ask after reading that, and before making output. */
bool fr_cipher_has_failed(enum fr_cipher_kind kind);
bool fr_any_cipher_has_failed(void);

/* When the self-tests last reached a verdict. */
time64_t fr_health_tested_at(void);

#endif
