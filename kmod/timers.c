// SPDX-License-Identifier: GPL-2.0
/* A deferrable timer runs only on its own CPU's ticks, so each CPU needs one. */
#include <linux/cpuhotplug.h>
#include <linux/percpu.h>
#include <linux/timer.h>

#include "compat.h"
#include "timers.h"
#include "witness.h"

/* At most 10 ms. A timer runs at the first tick after its time has passed. */
#define DELAY (HZ >= 200 ? HZ / 100 - 1 : 0)

static DEFINE_PER_CPU(struct timer_list, timers);
static int hotplug_state;

static void check_witnesses(struct timer_list *timer)
{
	fr_witnesses_check();
	mod_timer(timer, jiffies + DELAY);
}

static int start_timer(unsigned int cpu)
{
	struct timer_list *timer = per_cpu_ptr(&timers, cpu);

	timer_setup(timer, check_witnesses, TIMER_DEFERRABLE | TIMER_PINNED);
	timer->expires = jiffies;
	add_timer_on(timer, cpu);
	return 0;
}

static int stop_timer(unsigned int cpu)
{
	timer_delete_sync(per_cpu_ptr(&timers, cpu));
	return 0;
}

int __init fr_timers_init(void)
{
	hotplug_state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "char/fastrand:witnesses",
					  start_timer, stop_timer);
	return min(hotplug_state, 0);
}

void fr_timers_exit(void)
{
	if (hotplug_state > 0)
		cpuhp_remove_state(hotplug_state);
}
