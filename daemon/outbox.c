// SPDX-License-Identifier: MIT
#include "daemon/outbox.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/thread.h"

static char *take_oldest(struct outbox *outbox)
{
	char *message = outbox->messages[outbox->oldest];

	outbox->oldest = (outbox->oldest + 1) % OUTBOX_CAPACITY;
	outbox->count--;
	return message;
}

static void deliver_next(struct outbox *outbox)
{
	uint64_t dropped;
	char *message;

	pthread_mutex_lock(&outbox->lock);
	outbox->delivering = false;
	pthread_cond_broadcast(&outbox->changed);
	while (!outbox->count)
		pthread_cond_wait(&outbox->changed, &outbox->lock);
	message = take_oldest(outbox);
	dropped = outbox->dropped;
	outbox->dropped = 0;
	outbox->delivering = true;
	pthread_mutex_unlock(&outbox->lock);

	outbox->deliver(message, dropped);
	free(message);
}

static void *deliver_for_ever(void *outbox)
{
	for (;;)
		deliver_next(outbox);
	return NULL;
}

int outbox_start(struct outbox *outbox, void (*deliver)(const char *message, uint64_t dropped))
{
	pthread_condattr_t attributes;
	pthread_t thread;
	int err;

	*outbox = (struct outbox){ .deliver = deliver };
	pthread_mutex_init(&outbox->lock, NULL);
	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(&outbox->changed, &attributes);
	pthread_condattr_destroy(&attributes);

	err = thread_start(&thread, deliver_for_ever, outbox);
	outbox->started = !err;
	return err;
}

void outbox_post(struct outbox *outbox, const char *message)
{
	char *copy = strdup(message);

	pthread_mutex_lock(&outbox->lock);
	if (!copy || outbox->count == OUTBOX_CAPACITY)
		outbox->dropped++;
	if (copy) {
		if (outbox->count == OUTBOX_CAPACITY)
			free(take_oldest(outbox));
		outbox->messages[(outbox->oldest + outbox->count++) % OUTBOX_CAPACITY] = copy;
		pthread_cond_broadcast(&outbox->changed);
	}
	pthread_mutex_unlock(&outbox->lock);
}

void outbox_drain(struct outbox *outbox, uint64_t deadline_ms)
{
	const struct timespec deadline = { .tv_sec = (time_t)(deadline_ms / 1000),
					   .tv_nsec = (long)(deadline_ms % 1000) * 1000000 };
	int err = 0;

	if (!outbox->started)
		return;
	pthread_mutex_lock(&outbox->lock);
	while (!err && (outbox->count || outbox->delivering))
		err = pthread_cond_timedwait(&outbox->changed, &outbox->lock, &deadline);
	pthread_mutex_unlock(&outbox->lock);
}
