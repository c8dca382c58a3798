// SPDX-License-Identifier: GPL-2.0
#include <linux/spinlock.h>
#include <linux/suspend.h>

#include "compat.h"
#include "generation.h"

struct fastrand_page *fr_page __ro_after_init;
static DEFINE_RAW_SPINLOCK(raise_lock);
static enum fr_cause last_cause;

void fr_generation_raise(enum fr_cause cause)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&raise_lock, flags);
	WRITE_ONCE(last_cause, cause);
	/* Pairs with the acquire in fr_instance_generate(). */
	smp_store_release(&fr_page->generation, fr_page->generation + 1);
	raw_spin_unlock_irqrestore(&raise_lock, flags);
}

enum fr_cause fr_generation_last_cause(void)
{
	return READ_ONCE(last_cause);
}

/* On demand, since MADV_DONTNEED can take the page out of a mapping at any time. */
static vm_fault_t supply_page(struct vm_fault *fault)
{
	fault->page = virt_to_page(fr_page);
	get_page(fault->page);
	return 0;
}

static const struct vm_operations_struct page_operations = { .fault = supply_page };

int fr_generation_mmap(struct file *file, struct vm_area_struct *vma)
{
	if (vma->vm_pgoff || vma_pages(vma) != 1)
		return -EINVAL;
	if (vma->vm_flags & (VM_WRITE | VM_EXEC))
		return -EPERM;
	/* Without VM_MAYWRITE neither mprotect nor ptrace can write it. */
	vm_flags_clear(vma, VM_MAYWRITE | VM_MAYEXEC);
	vm_flags_set(vma, VM_DONTEXPAND);
	vma->vm_ops = &page_operations;
	return 0;
}

static void resumed(void)
{
	fr_generation_raise(FR_CAUSE_RESUME);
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
	int err;

	fr_page = (void *)get_zeroed_page(GFP_KERNEL);
	if (!fr_page)
		return -ENOMEM;
	fr_page->generation = 1;

	err = register_pm_notifier(&power_notifier);
	if (err) {
		free_page((unsigned long)fr_page);
		return err;
	}
	register_syscore(&resume_hook);
	return 0;
}

void fr_generation_exit(void)
{
	unregister_syscore(&resume_hook);
	unregister_pm_notifier(&power_notifier);
	free_page((unsigned long)fr_page);
}
