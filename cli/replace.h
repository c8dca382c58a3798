/* SPDX-License-Identifier: MIT */
/* Replacing one file's contents, such that the old or the new exist whole at every moment. */
#ifndef CLI_REPLACE_H
#define CLI_REPLACE_H

/*
 * Returns a descriptor for the new contents of @path, which the caller closes. @old is the file as
 * it is, open for writing, or -1 if there is none; it is taken over. Unless replace_commit() is
 * called, nothing changes.
 */
int replace_begin(const char *path, int old);
void replace_commit(void);

#endif
