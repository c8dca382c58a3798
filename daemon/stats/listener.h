/* SPDX-License-Identifier: MIT */
/* Listening sockets. Each function returns a descriptor, or logs the cause and returns -1. */
#ifndef DAEMON_LISTENER_H
#define DAEMON_LISTENER_H

#include <sys/types.h>

#define NO_GROUP ((gid_t)-1)

/*
 * Mode 0660. Root gives it to @group; anyone else's keeps their own. @second_group, unless it is
 * NO_GROUP, may connect as well. Replaces a stale socket.
 */
int listener_open_unix(const char *path, gid_t group, gid_t second_group);
int listener_open_tcp(const char *address);

#endif
