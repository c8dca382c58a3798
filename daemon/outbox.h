/* SPDX-License-Identifier: MIT */
/* Messages for a reader that may stall. A thread delivers them, so posting never waits. */
#ifndef DAEMON_OUTBOX_H
#define DAEMON_OUTBOX_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* When it is full, the oldest message is dropped. */
#define OUTBOX_CAPACITY 256

struct outbox {
	/* May block. @dropped counts the messages lost just before this one. */
	void (*deliver)(const char *message, uint64_t dropped);
	bool started;

	/* Never held during a delivery. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	char *messages[OUTBOX_CAPACITY];
	size_t oldest, count;
	uint64_t dropped;
	bool delivering;
};

/* Returns 0 or a negative errno. */
int outbox_start(struct outbox *outbox, void (*deliver)(const char *message, uint64_t dropped));
void outbox_post(struct outbox *outbox, const char *message);
/* Waits until all is delivered, or until the deadline on the monotonic clock. */
void outbox_drain(struct outbox *outbox, uint64_t deadline_ms);

#endif
