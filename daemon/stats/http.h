/* SPDX-License-Identifier: MIT */
/* Serves /metrics, /status and /healthz on a thread of its own. */
#ifndef DAEMON_HTTP_H
#define DAEMON_HTTP_H

#include <stdbool.h>
#include <stddef.h>

#include "daemon/stats/clients.h"

/* Takes over the listening sockets, and serves until the process ends. Logs a failure. */
bool http_start(const int *listeners, size_t count, const char *sysfs);

#endif
