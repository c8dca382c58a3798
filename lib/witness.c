// SPDX-License-Identifier: MIT
#include "witness.h"

#include "memory.h"
#include "vdso.h"

const u64 fr_still_word = UINT64_MAX;

struct fr_witnesses fr_device_witnesses(const struct fr_settings *settings)
{
	const volatile u64 *vmclock = fr_vmclock_word();
	struct fr_witnesses offered = FR_NO_WITNESSES;

	if (settings->flags & FASTRAND_NO_DEVICE)
		return offered;
	offered.page = fr_module_page();
	if (fr_watches_module(&offered))
		offered.words[0] = (const volatile u64 *)&offered.page->generation;
	if (vmclock)
		offered.words[1] = vmclock;
	return offered;
}

struct fr_witnesses fr_best_witnesses(struct fr_call *call)
{
	struct fr_witnesses best = fr_device_witnesses(&call->settings);
	const volatile u64 *generation;

	call->needs_vdso_input = false;
	/* A stateless call has just had its seed from the kernel. */
	if (fr_watches_module(&best) || call->is_stateless || !fr_vdso_exists())
		return best;
	generation = fr_vdso_generation(fr_vdso_state_of(call->state));
	if (generation)
		best.words[0] = generation;
	else
		call->needs_vdso_input = !call->settings.entropy;
	return best;
}
