/* SPDX-License-Identifier: MIT */
/* The module's control node, where batches go. */
#ifndef DAEMON_CONTROL_H
#define DAEMON_CONTROL_H

#include <stdbool.h>
#include <sys/types.h>

#include "daemon/stats/status.h"

/* Opens @path, or if NULL the module's node. On failure it logs what to do about it. */
bool control_open(const char *path);
/* The group that udev gave the node. */
gid_t control_group(void);
bool control_feed(const void *batch, size_t len);
const struct feed_status *control_status(void);
/* Blocks. Returns 0, -EBADMSG for a wrong answer, -ENOTTY from an older module, or the like. */
int control_run_selftests(void);

#endif
