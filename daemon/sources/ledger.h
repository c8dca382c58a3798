/* SPDX-License-Identifier: MIT */
/* How far each regular file has been read, whichever source read it and under what name. */
#ifndef DAEMON_LEDGER_H
#define DAEMON_LEDGER_H

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

struct ledger_entry;

/* The entry for @file, made if it is new. Returns NULL when out of memory. */
struct ledger_entry *ledger_get(const struct statx *file);
/* Gives up a reference. An entry outlasts its last one unless the file was @deleted. */
void ledger_put(struct ledger_entry *entry, bool deleted);

/* Returns the offset of @len bytes that nobody else will be given. */
off_t ledger_reserve(struct ledger_entry *entry, size_t len);
/* Takes back what a short read left of a reservation, unless another has been made since. */
void ledger_settle(struct ledger_entry *entry, off_t offset, size_t reserved, size_t used);

#endif
