/* SPDX-License-Identifier: MIT */
#ifndef CLI_RUN_ENVIRONMENT_H
#define CLI_RUN_ENVIRONMENT_H

#include "cli/message.h"

/* The text lasts until the exec. */
PRINTF_LIKE(1) char *format_text(const char *format, ...);
void set_variable(const char *name, const char *value);
/* Adds the library to LD_PRELOAD, or says why it cannot. */
void enable_preload(void);

#endif
