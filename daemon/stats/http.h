/* SPDX-License-Identifier: MIT */
/* Serves /metrics, /status and /healthz on a thread of its own. */
#ifndef DAEMON_HTTP_H
#define DAEMON_HTTP_H

#include <stdbool.h>
#include <stddef.h>

#define HTTP_MAX_LISTENERS 8

/* Takes over the listening sockets. Logs a failure. */
bool http_start(const int *listeners, size_t count, const char *sysfs);
void http_stop(void);

#endif
