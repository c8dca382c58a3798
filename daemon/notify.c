// SPDX-License-Identifier: MIT
#include "daemon/notify.h"

#include <systemd/sd-daemon.h>

#include "daemon/outbox.h"
#include "daemon/util.h"

#define PINGS_PER_TIMEOUT 3

static struct outbox outbox;

/* sd_notify() blocks while the manager's queue is full. */
static void deliver_state(const char *state, uint64_t dropped)
{
	(void)dropped;
	sd_notify(0, state);
}

int notify_start_thread(void)
{
	return outbox_start(&outbox, deliver_state);
}

void notify_post(const char *state)
{
	outbox_post(&outbox, state);
}

uint64_t notify_watchdog(void)
{
	static uint64_t next_ms;
	uint64_t timeout_us;

	if (ms_until(next_ms))
		return next_ms;
	if (sd_watchdog_enabled(0, &timeout_us) > 0) {
		notify_post("WATCHDOG=1");
		next_ms = monotonic_ms() + timeout_us / 1000 / PINGS_PER_TIMEOUT + 1;
	} else {
		next_ms = UINT64_MAX;
	}
	return next_ms;
}

void notify_drain(uint64_t deadline_ms)
{
	outbox_drain(&outbox, deadline_ms);
}
