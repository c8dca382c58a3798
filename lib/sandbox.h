/* SPDX-License-Identifier: MIT */
#ifndef FR_SANDBOX_H
#define FR_SANDBOX_H

#include "core/platform.h"

/* The flags of struct fastrand_options that apply to every thread's generator. */
u64 fr_thread_flags(void);

#endif
