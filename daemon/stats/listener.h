/* SPDX-License-Identifier: MIT */
/* Listening sockets. Each function returns a descriptor, or logs the cause and returns -1. */
#ifndef DAEMON_LISTENER_H
#define DAEMON_LISTENER_H

#include <sys/types.h>

/* Mode 0660. Root gives it to @group; anyone else's keeps their own. Replaces a stale socket. */
int listener_open_unix(const char *path, gid_t group);
int listener_open_tcp(const char *address);

#endif
