// SPDX-License-Identifier: MIT
/*
 * Clients never take a descriptor that feeding needs, and those of one listener never crowd out
 * those of another. Each listener has an equal share of the descriptors that can be spared, and
 * when it has used its share, its oldest connection makes way. A connection has a fixed time,
 * however it trickles.
 */
#include "daemon/stats/clients.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "daemon/stats/status.h"
#include "daemon/util.h"

#define CLIENT_LIFETIME_MS 5000
#define ACCEPT_RETRY_MS 100
/* Two for sysfs, one for a reload, one for the service manager, one for a connection just ended. */
#define FIXED_RESERVE 5
/* A source's file is opened anew before it is closed. */
#define RESERVE_PER_FILE 2

struct client {
	int fd;
	uint64_t deadline_ms;
};

struct listener {
	int fd;
	uint64_t paused_until_ms;
	struct client clients[MAX_CLIENTS_PER_LISTENER]; /* oldest first */
	size_t client_count;
};

static struct listener listeners[MAX_LISTENERS];
static size_t listener_count;

void clients_init(const int *listening_fds, size_t count)
{
	for (listener_count = 0; listener_count < count; listener_count++)
		listeners[listener_count].fd = listening_fds[listener_count];
}

/* Stops at @enough. Listing /proc/self/fd would itself take a descriptor. */
static long count_free_descriptors(long enough)
{
	struct rlimit limit;
	long count = 0;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return 0;
	for (int fd = 0; count < enough && (rlim_t)fd < limit.rlim_cur; fd++)
		count += fcntl(fd, F_GETFD) < 0;
	return count;
}

/* Counted afresh each time, since a reload or prlimit(1) can change it. Never less than 1. */
static size_t count_share(void)
{
	long sharers = (long)listener_count, held = 0, spare;
	long reserve = FIXED_RESERVE + RESERVE_PER_FILE * (long)status_count_files();

	for (size_t i = 0; i < listener_count; i++)
		held += (long)listeners[i].client_count;
	spare = count_free_descriptors(reserve + sharers * MAX_CLIENTS_PER_LISTENER - held) + held -
		reserve;
	return spare > sharers ? MIN(spare / sharers, MAX_CLIENTS_PER_LISTENER) : 1;
}

static void remove_client(struct listener *listener, size_t index)
{
	listener->client_count--;
	memmove(&listener->clients[index], &listener->clients[index + 1],
		(listener->client_count - index) * sizeof(struct client));
}

static void drop_oldest(struct listener *listener)
{
	shutdown(listener->clients[0].fd, SHUT_RDWR);
	remove_client(listener, 0);
}

int clients_accept(size_t index)
{
	struct listener *listener = &listeners[index];
	size_t share = count_share();
	int fd = accept4(listener->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

	/* Short of descriptors or memory, the listener stays readable: polling it would spin. */
	if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED)
		listener->paused_until_ms = monotonic_ms() + ACCEPT_RETRY_MS;
	for (size_t i = 0; i < listener_count; i++) {
		while (listeners[i].client_count + (i == index && fd >= 0) > share)
			drop_oldest(&listeners[i]);
	}
	if (fd >= 0)
		listener->clients[listener->client_count++] =
			(struct client){ fd, monotonic_ms() + CLIENT_LIFETIME_MS };
	return fd;
}

void clients_forget(int fd)
{
	for (struct listener *each = listeners; each < listeners + listener_count; each++) {
		for (size_t i = 0; i < each->client_count; i++) {
			if (each->clients[i].fd == fd)
				remove_client(each, i);
		}
	}
}

void clients_expire(void)
{
	for (struct listener *each = listeners; each < listeners + listener_count; each++) {
		while (each->client_count && !ms_until(each->clients[0].deadline_ms))
			drop_oldest(each);
	}
}

uint64_t clients_prepare_poll(struct pollfd *fds)
{
	uint64_t wake_ms = UINT64_MAX;

	for (size_t i = 0; i < listener_count; i++) {
		const struct listener *listener = &listeners[i];
		bool paused = ms_until(listener->paused_until_ms);

		fds[i] = (struct pollfd){ .fd = paused ? -1 : listener->fd, .events = POLLIN };
		if (paused)
			wake_ms = MIN(wake_ms, listener->paused_until_ms);
		if (listener->client_count)
			wake_ms = MIN(wake_ms, listener->clients[0].deadline_ms);
	}
	return ms_until(wake_ms);
}
