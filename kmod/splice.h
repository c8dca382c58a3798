/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FR_SPLICE_H
#define FR_SPLICE_H

#include <linux/fs.h>

ssize_t fr_splice_read(struct file *file, loff_t *position, struct pipe_inode_info *pipe,
		       size_t len, unsigned int flags);

#endif
