/* SPDX-License-Identifier: GPL-2.0 */
/* Looks at the witnesses on every CPU that is busy, and wakes none that is idle. */
#ifndef FR_TIMERS_H
#define FR_TIMERS_H

int fr_timers_init(void);
/* Also after a failed fr_timers_init(), or none. */
void fr_timers_exit(void);

#endif
