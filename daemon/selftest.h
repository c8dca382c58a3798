/* SPDX-License-Identifier: MIT */
/* Has the module repeat its self-tests, at start and then at intervals. */
#ifndef DAEMON_SELFTEST_H
#define DAEMON_SELFTEST_H

#include "daemon/stats/status.h"

/* Asks if it is time to, without waiting. Returns when to call again at the latest. */
uint64_t selftest_run(uint64_t interval_ms);
const struct selftest_status *selftest_status(void);

#endif
