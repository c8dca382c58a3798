/* SPDX-License-Identifier: MIT */
#ifndef CLI_RUN_FILTERS_H
#define CLI_RUN_FILTERS_H

/* How many seccomp filters this process has, or -1 unless the library can start under them. */
long count_harmless_filters(void);

#endif
