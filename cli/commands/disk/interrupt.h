/* SPDX-License-Identifier: MIT */
/* Signals that ask a run to stop, put off until it has said how to resume. */
#ifndef CLI_DISK_INTERRUPT_H
#define CLI_DISK_INTERRUPT_H

#include <stdbool.h>

/* Call it before anything that registers with atexit(), so that all of that still runs. */
void interrupt_prepare(void);
/* From here on a signal only sets interrupted(), and the process dies of it when it exits. */
void interrupt_defer(void);
bool interrupted(void);

#endif
