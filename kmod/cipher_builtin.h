/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FR_CIPHER_BUILTIN_H
#define FR_CIPHER_BUILTIN_H

#include "core/builtin.h"
#include "backend.h"

/* The fr_cpu_feature bits that the module may use. */
u32 fr_builtin_cpu_features(void);

/* Makes the backend run @builtin. */
void fr_builtin_cipher_offer(const struct fr_builtin *builtin, struct fr_backend *backend);

#endif
