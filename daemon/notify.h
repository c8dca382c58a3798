/* SPDX-License-Identifier: MIT */
/* What the service manager is told. Nothing here waits for it to listen. */
#ifndef DAEMON_NOTIFY_H
#define DAEMON_NOTIFY_H

#include <stdint.h>

/* Returns 0 or a negative errno. */
int notify_start_thread(void);
/* @state is as for sd_notify(3). */
void notify_post(const char *state);
/* Pings the watchdog if it is time to, and returns when it next will be. */
uint64_t notify_watchdog(void);
void notify_drain(uint64_t deadline_ms);

#endif
