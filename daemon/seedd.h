/* SPDX-License-Identifier: MIT */
/* The set of sources, and when each is gathered, tested and fed. */
#ifndef DAEMON_SEEDD_H
#define DAEMON_SEEDD_H

#include "daemon/config/config.h"
#include "daemon/stats/status.h"

/*
 * Makes @config the running configuration, and every source due. A source whose settings are the
 * same keeps its state. Returns false, with nothing changed, when out of memory.
 */
bool seedd_configure(const struct config *config);

/* Starts on each source that is due. Returns when to call again at the latest. */
uint64_t seedd_run(void);

void seedd_describe(struct status *status);

/* Wipes all samples. Reads still pending are left to end with the process. */
void seedd_stop(void);

#endif
