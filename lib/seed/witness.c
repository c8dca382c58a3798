// SPDX-License-Identifier: MIT
#include "witness.h"

#include "fastrand.h"
#include "vdso.h"

FR_DATA const u64 fr_still_word = 1;
FR_DATA const struct fr_tick fr_still_tick = { 0 };

struct fr_witnesses fr_device_witnesses(u64 flags)
{
	const volatile u64 *vmclock = fr_vmclock_word();
	struct fr_witnesses offered = FR_NO_WITNESSES;

	if (flags & FASTRAND_NO_DEVICE)
		return offered;
	offered.page = fr_module_page();
	if (fr_watches_module(&offered))
		offered.words[0] = (const volatile u64 *)&offered.page->generation;
	if (vmclock)
		offered.words[1] = vmclock;
	return offered;
}

struct fr_witnesses fr_best_witnesses(u64 flags)
{
	struct fr_witnesses best = fr_device_witnesses(flags);
	const volatile u64 *generation = fr_watches_module(&best) ? NULL : fr_vdso_generation();
	const volatile u64 *guard;
	const volatile struct fr_tick *tick = fr_find_tick(&guard, !(flags & FASTRAND_SANDBOXED));

	if (generation)
		best.words[0] = generation;
	if (!tick || (guard && fr_watches_vmclock(&best)))
		return best;
	if (guard)
		best.words[1] = guard;
	best.tick = tick;
	return best;
}

bool fr_devices_changed(const struct fr_witnesses *witnesses, u64 flags)
{
	struct fr_witnesses offered = fr_device_witnesses(flags);

	return offered.page != witnesses->page ||
	       fr_watches_vmclock(&offered) != fr_watches_vmclock(witnesses);
}
