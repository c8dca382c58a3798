/* SPDX-License-Identifier: MIT */
/* Opening a misc device for a moment, in a call that a signal handler may leave by longjmp. */
#ifndef FR_NODE_H
#define FR_NODE_H

#include "compiler.h"

#define FR_NODE_USERS 32

struct fr_node {
	const char *path;
	/* Whoever may have it open, from before the open until after the close. */
	const void *_Atomic users[FR_NODE_USERS];
	/* How many users have come, how many never left, and how many of those were swept up. */
	_Atomic unsigned long arrivals, abandoned, swept;
};

/*
 * A descriptor, or a negative errno: -ENODEV for any other kind of file, -EBUSY while too many
 * abandoned ones wait to be closed. @user stands for one call at a time. With NULL, or once the
 * table is full, a longjmp can leak the descriptor.
 */
int fr_node_open(struct fr_node *node, const void *user);
void fr_node_close(struct fr_node *node, const void *user, int fd);
/* @user's call will never go on. */
void fr_node_forget_user(struct fr_node *node, const void *user);

#endif
