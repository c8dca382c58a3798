/* SPDX-License-Identifier: MIT */
/* The seed that fill makes when it is given none. */
#ifndef CLI_DISK_NEW_SEED_H
#define CLI_DISK_NEW_SEED_H

/* Makes it, and sets it as --seed would. Exits if something is at @path already. */
void new_seed_make(const char *path);
/* Stores it in a new file that outlasts a power cut. Returns 0 or a negative errno. */
int new_seed_save(const char *path);

#endif
