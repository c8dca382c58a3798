// SPDX-License-Identifier: GPL-2.0
/* Commits one bug as it loads, to show that the debug kernel's checks report to the tests. */
#include <linux/module.h>
#include <linux/slab.h>

static char *bug = "";
module_param(bug, charp, 0);
MODULE_PARM_DESC(bug, "overrun, shift, lock-order, atomic-sleep or leak");

/* Not constant, or the compiler would refuse the bugs. */
static int size = 64;
module_param(size, int, 0);
MODULE_PARM_DESC(size, "The length of each allocation, and the distance of the shift");

static DEFINE_SPINLOCK(first);
static DEFINE_SPINLOCK(second);

static void lock_both(spinlock_t *outer, spinlock_t *inner)
{
	spin_lock(outer);
	spin_lock(inner);
	spin_unlock(inner);
	spin_unlock(outer);
}

static int __init planted_bug_init(void)
{
	u8 *block = kzalloc(size, GFP_KERNEL);

	if (!block)
		return -ENOMEM;
	if (!strcmp(bug, "overrun"))
		WRITE_ONCE(block[0], READ_ONCE(block[size]));
	if (!strcmp(bug, "shift"))
		WRITE_ONCE(block[0], 1U << size);
	if (!strcmp(bug, "lock-order")) {
		lock_both(&first, &second);
		lock_both(&second, &first);
	}
	if (!strcmp(bug, "atomic-sleep")) {
		spin_lock(&first);
		might_sleep();
		spin_unlock(&first);
	}
	/* Many, since a stale pointer on some stack hides a block from kmemleak. */
	for (int i = 0; i < 32 && !strcmp(bug, "leak"); i++)
		if (!kzalloc(size, GFP_KERNEL))
			break;
	kfree(block);
	return 0;
}

module_init(planted_bug_init);
MODULE_DESCRIPTION("Bugs for the kernel's checks to find");
MODULE_LICENSE("GPL");
