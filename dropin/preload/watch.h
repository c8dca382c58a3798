/* SPDX-License-Identifier: MIT */
/* Calls that are passed on unchanged, and after which serving the process might harm it. */
#ifndef PRELOAD_WATCH_H
#define PRELOAD_WATCH_H

/* Call it at load, so that a signal handler need not look them up. */
void find_watched_calls(void);

#endif
