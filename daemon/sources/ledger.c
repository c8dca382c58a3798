// SPDX-License-Identifier: MIT
#include "daemon/sources/ledger.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The time of birth, where the file system keeps one, tells a reused inode number apart. */
struct file_identity {
	uint64_t major, minor, inode, born_s, born_ns;
};

struct ledger_entry {
	struct file_identity identity;
	off_t next_offset;
	unsigned int users;
	struct ledger_entry *next;
};

static struct ledger_entry *entries;

struct ledger_entry *ledger_get(const struct statx *file)
{
	struct file_identity identity = { file->stx_dev_major, file->stx_dev_minor, file->stx_ino,
					  0, 0 };
	struct ledger_entry *entry = entries;

	if (file->stx_mask & STATX_BTIME) {
		identity.born_s = file->stx_btime.tv_sec;
		identity.born_ns = file->stx_btime.tv_nsec;
	}
	while (entry && memcmp(&entry->identity, &identity, sizeof(identity)) != 0)
		entry = entry->next;
	if (!entry) {
		entry = malloc(sizeof(*entry));
		if (!entry)
			return NULL;
		*entry = (struct ledger_entry){ .identity = identity, .next = entries };
		entries = entry;
	}
	entry->users++;
	return entry;
}

void ledger_put(struct ledger_entry *entry, bool deleted)
{
	struct ledger_entry **link = &entries;

	if (--entry->users || !deleted)
		return;
	while (*link != entry)
		link = &(*link)->next;
	*link = entry->next;
	free(entry);
}

off_t ledger_reserve(struct ledger_entry *entry, size_t len)
{
	off_t offset = entry->next_offset;

	entry->next_offset += (off_t)len;
	return offset;
}

void ledger_settle(struct ledger_entry *entry, off_t offset, size_t reserved, size_t used)
{
	if (entry->next_offset == offset + (off_t)reserved)
		entry->next_offset = offset + (off_t)used;
}
