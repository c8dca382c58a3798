/* SPDX-License-Identifier: MIT */
/* The status document in Prometheus's text format. */
#ifndef DAEMON_METRICS_H
#define DAEMON_METRICS_H

#include <jansson.h>

/* Returns a string to free, or NULL when out of memory. */
char *metrics_render(const json_t *document);

#endif
