// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/module.h>

#include "kmod/timers.h"
#include "load_faults.h"

static bool no_percpu_memory;
module_param(no_percpu_memory, bool, 0);
MODULE_PARM_DESC(no_percpu_memory, "Fail the per-CPU allocation");

static bool no_timers;
module_param(no_timers, bool, 0);
MODULE_PARM_DESC(no_timers, "Start no timers, which would notice a clone once a test wakes a CPU");

static bool stall_last_node, fail_last_node;

/* A test clears it once it sees an earlier node, which may be before the load reaches the last. */
static int set_stall_last_node(const char *text, const struct kernel_param *parameter)
{
	int err = param_set_bool(text, parameter);

	fail_last_node |= stall_last_node;
	return err;
}
module_param_call(stall_last_node, set_stall_last_node, param_get_bool, &stall_last_node, 0600);
MODULE_PARM_DESC(stall_last_node, "Wait at /dev/fastrand until this is cleared, then fail");

static bool open_in_flight;

static int set_open_in_flight(const char *text, const struct kernel_param *parameter)
{
	bool was = open_in_flight;
	int err = param_set_bool(text, parameter);

	if (open_in_flight && !was)
		__module_get(THIS_MODULE);
	if (!open_in_flight && was)
		module_put(THIS_MODULE);
	return err;
}
module_param_call(open_in_flight, set_open_in_flight, param_get_bool, &open_in_flight, 0600);
MODULE_PARM_DESC(open_in_flight, "Hold the module, as an open does until it has been refused");

void __percpu *fr_test_alloc_percpu(size_t size, size_t alignment)
{
	return no_percpu_memory ? NULL : __alloc_percpu(size, alignment);
}

int __init fr_test_timers_init(void)
{
	return no_timers ? 0 : fr_timers_init();
}

int fr_test_misc_register(struct miscdevice *node)
{
	if (!fail_last_node || strcmp(node->name, "fastrand"))
		return misc_register(node);
	while (READ_ONCE(stall_last_node))
		msleep(20);
	return -EBUSY;
}
