// SPDX-License-Identifier: GPL-2.0
#include <linux/spinlock.h>
#include <linux/suspend.h>

#include "compat.h"
#include "generation.h"
#include "restore.h"

static DEFINE_RAW_SPINLOCK(raise_lock);
static enum fr_cause last_cause;

void fr_generation_raise(enum fr_cause cause)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&raise_lock, flags);
	WRITE_ONCE(last_cause, cause);
	/* Pairs with the acquire in seed.c. */
	smp_store_release(&fr_page->generation, fr_page->generation + 1);
	raw_spin_unlock_irqrestore(&raise_lock, flags);
}

enum fr_cause fr_generation_last_cause(void)
{
	return READ_ONCE(last_cause);
}

static void resumed(void)
{
	fr_generation_raise(FR_CAUSE_RESUME);
	fr_restore_follow(FR_SAME_MACHINE);
}

/* After hibernation, tasks thaw before any notifier runs. This hook comes first. */
FR_DEFINE_RESUME_HOOK(resume_hook, resumed);

/* Suspend-to-idle runs no syscore hook. */
static int power_event(struct notifier_block *block, unsigned long event, void *unused)
{
	if (event == PM_POST_SUSPEND)
		resumed();
	return NOTIFY_DONE;
}

static struct notifier_block power_notifier = { .notifier_call = power_event };

int __init fr_generation_init(void)
{
	int err = fr_page_init();

	if (err)
		return err;
	fr_page->generation = 1;

	err = register_pm_notifier(&power_notifier);
	if (err) {
		fr_page_exit();
		return err;
	}
	register_syscore(&resume_hook);
	return 0;
}

void fr_generation_exit(void)
{
	unregister_syscore(&resume_hook);
	unregister_pm_notifier(&power_notifier);
	/* Programs keep their mappings. The last rise makes each reseed, and find the flag. */
	WRITE_ONCE(fr_page->flags, FASTRAND_PAGE_UNLOADED);
	fr_generation_raise(FR_CAUSE_FORCED);
	fr_page_exit();
}
