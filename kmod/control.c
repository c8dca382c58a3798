// SPDX-License-Identifier: GPL-2.0
/*
 * /dev/fastrand-ctl: feeding, forced reseeds and self-tests. The right to open it for writing is
 * the privilege. A feed is always accepted; poll and RNDGETENTCNT only tell a feeder such as rngd
 * when another is worth making, which is once a reseed interval.
 */
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/random.h>

#include "compat.h"
#include "control.h"
#include "generation.h"
#include "health.h"
#include "ioctl.h"
#include "node.h"
#include "params.h"
#include "pool.h"
#include "restore.h"
#include "wakeup.h"

FR_DEFINE_WAKEUP(hunger);
/* In jiffies, or 0 before the first feed. */
static u64 last_feed;

static u64 jiffies_until_hungry(void)
{
	u64 interval = READ_ONCE(fr_params.reseed_interval) * HZ;
	u64 fed = READ_ONCE(last_feed), age = get_jiffies_64() - fed;

	return fed && age < interval ? interval - age : 0;
}

static ssize_t feed(struct iov_iter *from)
{
	ssize_t written = fr_pool_write(from);

	if (written > 0) {
		WRITE_ONCE(last_feed, get_jiffies_64());
		fr_generation_raise(FR_CAUSE_FEED);
	}
	return written;
}

static ssize_t control_write(struct kiocb *request, struct iov_iter *from)
{
	return feed(from);
}

/* The claimed entropy is checked and then ignored: no seed rests on the pool alone. */
static long add_entropy(struct rand_pool_info __user *info)
{
	struct iov_iter from;
	ssize_t written;
	int bits, len;

	if (get_user(bits, &info->entropy_count) || get_user(len, &info->buf_size))
		return -EFAULT;
	if (bits < 0 || len < 0)
		return -EINVAL;
	if (!access_ok(info->buf, len))
		return -EFAULT;
	iov_iter_ubuf(&from, ITER_SOURCE, info->buf, len);
	written = feed(&from);
	if (written == len)
		return 0;
	return written > 0 && task_sigpending(current) ? -EINTR : -EFAULT;
}

/* The event restarts services and replaces keys, which is beyond a feeder's rights. */
static long declare_clone(const u32 __user *from)
{
	u32 flags;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	if (get_user(flags, from))
		return -EFAULT;
	if (flags)
		return -EINVAL;
	fr_generation_raise(FR_CAUSE_CLONE);
	fr_restore_follow(FR_NEW_CLONE);
	fr_restore_wait();
	return 0;
}

static long control_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	bool writable = file->f_mode & FMODE_WRITE;

	switch (command) {
	case RNDGETENTCNT:
		return put_user(jiffies_until_hungry() ? FR_FULL_ENTROPY_BITS : 0,
				(int __user *)argument);
	case RNDADDENTROPY:
		return writable ? add_entropy((void __user *)argument) : -EBADF;
	case FASTRAND_IOC_RESEED:
	case RNDRESEEDCRNG:
		if (!writable)
			return -EBADF;
		fr_generation_raise(FR_CAUSE_FORCED);
		return 0;
	case FASTRAND_IOC_CLONED:
		return writable ? declare_clone((void __user *)argument) : -EBADF;
	case FASTRAND_IOC_SELFTEST:
		return writable ? fr_health_repeat_tests() : -EBADF;
	}
	return -ENOTTY;
}

static __poll_t control_poll(struct file *file, poll_table *table)
{
	u64 wait;

	poll_wait(file, &hunger.pollers, table);
	wait = jiffies_until_hungry();
	if (!wait)
		return EPOLLOUT | EPOLLWRNORM;
	mod_delayed_work(system_power_efficient_wq, &hunger.work, wait);
	return 0;
}

static int control_open(struct inode *inode, struct file *file)
{
	if (!fr_all_nodes_exist())
		return -ENODEV;
	/* A write never waits, whatever poll says. */
	file->f_mode |= FMODE_NOWAIT;
	return 0;
}

static const struct file_operations control_fops = {
	.owner = THIS_MODULE,
	.open = control_open,
	.write_iter = control_write,
	.splice_write = iter_file_splice_write,
	.poll = control_poll,
	.unlocked_ioctl = control_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.llseek = noop_llseek,
};

static struct miscdevice control_node = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "fastrand-ctl",
	.fops = &control_fops,
	.mode = 0600,
};

int __init fr_control_init(void)
{
	return misc_register(&control_node);
}

void fr_control_exit(void)
{
	misc_deregister(&control_node);
	cancel_delayed_work_sync(&hunger.work);
}
