/* SPDX-License-Identifier: MIT */
/* One temporary file, which an exit or a signal removes. */
#ifndef CLI_DRAFT_H
#define CLI_DRAFT_H

/* Returns a descriptor for a new file of mode 0600 in @folder, or -1 with errno set. */
int draft_create(const char *folder);
/*
 * Gives the file a name, which is then the caller's to remove: block signals first. Returns NULL,
 * with errno set, on a failure.
 */
const char *draft_keep(void);
/* Removes one that is not kept, before the exit would. Then another can be made. */
void draft_remove(void);

#endif
