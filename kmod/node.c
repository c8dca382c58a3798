// SPDX-License-Identifier: GPL-2.0
/* The ordinary nodes, and their file operations. */
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/random.h>

#include "backend.h"
#include "compat.h"
#include "ioctl.h"
#include "node.h"
#include "page.h"
#include "pool.h"
#include "read.h"
#include "restore.h"
#include "splice.h"
#include "wakeup.h"

FR_DEFINE_WAKEUP(readiness);

static int node_open(struct inode *inode, struct file *file)
{
	const struct fr_node *node = container_of(file->private_data, struct fr_node, misc);

	if (!fr_all_nodes_exist())
		return -ENODEV;
	fr_backend_note_use(node->kind);
	fr_file_set_stream(file, node->kind, false);
	file->f_mode |= FMODE_NOWAIT;
	return 0;
}

/* It earns no credit and raises no generation: the next reseed picks it up. */
static ssize_t node_write(struct kiocb *request, struct iov_iter *from)
{
	return fr_pool_write(from);
}

static __poll_t node_poll(struct file *file, poll_table *table)
{
	if (likely(rng_is_initialized()))
		return DEFAULT_POLLMASK;
	/* The kernel tells no module when its RNG becomes ready. */
	poll_wait(file, &readiness.pollers, table);
	schedule_delayed_work(&readiness.work, HZ / 10);
	return EPOLLOUT | EPOLLWRNORM;
}

static const struct file_operations node_fops = {
	.owner = THIS_MODULE,
	.open = node_open,
	.read = fr_read,
	.read_iter = fr_read_iter,
	.write_iter = node_write,
	.splice_read = fr_splice_read,
	.splice_write = iter_file_splice_write,
	.poll = node_poll,
	.unlocked_ioctl = fr_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = fr_page_mmap,
	.llseek = noop_llseek,
};

#define NODE(node_name, node_kind, node_groups)        \
	{                                              \
		.misc = { .minor = MISC_DYNAMIC_MINOR, \
			  .name = node_name,           \
			  .fops = &node_fops,          \
			  .groups = node_groups,       \
			  .mode = 0666 },              \
		.kind = node_kind                      \
	}

/* /dev/fastrand comes last, so that whoever waits for it finds the others in place. */
static struct fr_node nodes[] = {
	NODE("fastrand-aes", FR_CIPHER_AES, fr_node_groups),
	NODE("fastrand-chacha20", FR_CIPHER_CHACHA20, fr_node_groups),
	NODE("fastrand-blake3", FR_CIPHER_BLAKE3, fr_node_groups),
	NODE("fastrand", 0, fr_main_node_groups),
};

static struct fr_node *const main_node = &nodes[ARRAY_SIZE(nodes) - 1];

/* The misc driver sets this, and calls open, under one lock. A flag of ours would come late. */
bool fr_all_nodes_exist(void)
{
	return !IS_ERR_OR_NULL(main_node->misc.this_device);
}

static void remove_nodes(size_t count)
{
	while (count--)
		if (fr_backends[nodes[count].kind].algorithm)
			misc_deregister(&nodes[count].misc);
	cancel_delayed_work_sync(&readiness.work);
}

int __init fr_nodes_init(void)
{
	main_node->kind = fr_default_kind;
	for (size_t i = 0; i < ARRAY_SIZE(nodes); i++) {
		const struct fr_backend *backend = &fr_backends[nodes[i].kind];
		int err;

		if (!backend->algorithm)
			continue;
		err = misc_register(&nodes[i].misc);
		if (err) {
			remove_nodes(i);
			return err;
		}
		pr_info("/dev/%s: %s on %s\n", nodes[i].misc.name, backend->algorithm->name,
			backend->driver);
	}
	fr_restore_announce_on(main_node->misc.this_device);
	return 0;
}

void fr_nodes_exit(void)
{
	fr_restore_announce_on(NULL);
	remove_nodes(ARRAY_SIZE(nodes));
}
