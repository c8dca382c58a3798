// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel exports no call that reseeds its generator, so this uses the ioctl that an agent in
 * userspace would. That checks the current task's capabilities, and so needs a work item.
 */
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/major.h>
#include <linux/mutex.h>
#include <linux/random.h>
#include <linux/workqueue.h>

#include "params.h"
#include "restore.h"
#include "seed.h"

#define URANDOM_PATH "/dev/urandom"
#define URANDOM_MINOR 9

static struct workqueue_struct *queue;
/* NULL if the kernel's generator cannot be reached. */
static struct file *urandom;
static atomic64_t clones_seen, clones_announced;
static DEFINE_MUTEX(announcer_lock);
static struct device *announcer;

bool fr_restore_reseeds_kernel(void)
{
	return urandom && READ_ONCE(fr_params.reseed_kernel);
}

static void reseed_kernel(void)
{
	long err;

	fr_mix_machine_input_into_kernel();
	err = urandom->f_op->unlocked_ioctl(urandom, RNDRESEEDCRNG, 0);
	/* ENODATA: it is not ready yet, and its first seed will take the input in. */
	if (err && err != -ENODATA)
		pr_warn("the kernel's generator refused to reseed (error %ld)\n", err);
}

static void announce(s64 count)
{
	char count_text[sizeof("FASTRAND_CLONES=") + 20];
	char *environment[] = { "FASTRAND_EVENT=clone", count_text, NULL };

	snprintf(count_text, sizeof(count_text), "FASTRAND_CLONES=%lld", count);
	mutex_lock(&announcer_lock);
	if (announcer) {
		sysfs_notify(&announcer->kobj, NULL, "clones");
		kobject_uevent_env(&announcer->kobj, KOBJ_CHANGE, environment);
	}
	mutex_unlock(&announcer_lock);
}

/* The reseed comes first, since whoever hears of a clone will make new keys. */
static void follow_restore(struct work_struct *work)
{
	s64 count = atomic64_read(&clones_seen);

	if (fr_restore_reseeds_kernel())
		reseed_kernel();
	if (atomic64_xchg(&clones_announced, count) != count)
		announce(count);
}

static DECLARE_WORK(restore_work, follow_restore);

void fr_restore_follow(enum fr_restore_kind kind)
{
	if (kind == FR_NEW_CLONE)
		atomic64_inc(&clones_seen);
	queue_work(queue, &restore_work);
}

void fr_restore_wait(void)
{
	flush_work(&restore_work);
}

void fr_restore_announce_on(struct device *device)
{
	mutex_lock(&announcer_lock);
	announcer = device;
	mutex_unlock(&announcer_lock);
}

u64 fr_clone_count(void)
{
	return atomic64_read(&clones_announced);
}

/* Keeping the node itself open would keep the loader's /dev from being unmounted. */
static struct file *__init open_urandom(void)
{
	struct file *node = filp_open(URANDOM_PATH, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
	struct file *anonymous = ERR_PTR(-ENODEV);

	if (IS_ERR(node))
		return node;
	if (S_ISCHR(file_inode(node)->i_mode) &&
	    file_inode(node)->i_rdev == MKDEV(MEM_MAJOR, URANDOM_MINOR))
		anonymous = anon_inode_getfile("[fastrand]", node->f_op, NULL, O_RDONLY);
	fput(node);
	return anonymous;
}

int __init fr_restore_init(void)
{
	struct file *file;

	/* It has to get ahead of the processes that are drawing. */
	queue = alloc_ordered_workqueue(KBUILD_MODNAME, WQ_HIGHPRI);
	if (!queue)
		return -ENOMEM;
	file = open_urandom();
	if (IS_ERR(file))
		pr_warn("cannot open " URANDOM_PATH
			" (error %ld), so the kernel's generator will not be reseeded\n",
			PTR_ERR(file));
	else
		urandom = file;
	return 0;
}

void fr_restore_exit(void)
{
	destroy_workqueue(queue);
	if (urandom)
		fput(urandom);
}
