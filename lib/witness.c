// SPDX-License-Identifier: MIT
#include "witness.h"

#include "memory.h"
#include "vdso.h"

const u64 fr_still_word = UINT64_MAX;

void fr_find_best_witnesses(struct fr_call *call, struct fr_witnesses *best)
{
	const volatile u64 *generation;

	*best = fr_device_witnesses(&call->settings);
	call->needs_vdso_input = false;
	/* A stateless call has just had its seed from the kernel. */
	if (fr_watches_module(best) || call->is_stateless || !fr_vdso_exists())
		return;
	generation = fr_vdso_generation(fr_vdso_state_of(call->state));
	if (generation)
		best->words[0] = generation;
	else
		call->needs_vdso_input = !call->settings.entropy;
}
