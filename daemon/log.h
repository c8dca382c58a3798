/* SPDX-License-Identifier: MIT */
/* Messages on standard error, one line each whatever the arguments hold. */
#ifndef DAEMON_LOG_H
#define DAEMON_LOG_H

#include <syslog.h>

#include "daemon/util.h"

void log_init(void);
/* From here on, logging never waits for the reader. Returns 0 or a negative errno. */
int log_start_thread(void);
void log_drain(uint64_t deadline_ms);

PRINTF_LIKE(2, 3) void log_line(int priority, const char *format, ...);

#define log_error(...) log_line(LOG_ERR, __VA_ARGS__)
#define log_warning(...) log_line(LOG_WARNING, __VA_ARGS__)
#define log_info(...) log_line(LOG_INFO, __VA_ARGS__)

#endif
