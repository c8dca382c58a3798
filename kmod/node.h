/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FR_NODE_H
#define FR_NODE_H

#include <linux/miscdevice.h>

#include "core/cipher.h"

/* An ordinary device node. */
struct fr_node {
	struct miscdevice misc;
	enum fr_cipher_kind kind;
};

int fr_nodes_init(void);
void fr_nodes_exit(void);

/*
 * For an open method, which must refuse until this is true: a load can fail after its first node
 * appears, and the kernel then frees the module whoever has a file open.
 */
bool fr_all_nodes_exist(void);

/* The sysfs files of /dev/fastrand, and those of a node for one generator. */
extern const struct attribute_group *fr_main_node_groups[];
extern const struct attribute_group *fr_node_groups[];

#endif
