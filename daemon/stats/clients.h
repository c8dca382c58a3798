/* SPDX-License-Identifier: MIT */
/* Admitting connections, and ending those that stay too long. For one thread alone. */
#ifndef DAEMON_STATS_CLIENTS_H
#define DAEMON_STATS_CLIENTS_H

#include <poll.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_LISTENERS 8
#define MAX_CLIENTS_PER_LISTENER 32

/* Takes over the listening sockets. */
void clients_init(const int *listening_fds, size_t count);

/* Returns a connection to that listener, or -1. Call clients_forget() before closing it. */
int clients_accept(size_t listener);
void clients_forget(int fd);
/* Shuts down the connections whose time is up. Whoever reads them sees the end of the stream. */
void clients_expire(void);

/* Fills one of @fds for each listener. Returns how many milliseconds poll() may wait. */
uint64_t clients_prepare_poll(struct pollfd *fds);

#endif
