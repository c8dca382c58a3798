/* SPDX-License-Identifier: MIT */
/* A witness is a word of memory that someone else changes when the state may have been copied. */
#ifndef FR_WITNESS_H
#define FR_WITNESS_H

#include "device.h"
#include "rng.h"

/* Stands in for a witness that the machine lacks. */
extern FR_HIDDEN const u64 fr_still_word;
#define FR_NO_WITNESSES ((struct fr_witnesses){ { &fr_still_word, &fr_still_word }, &fr_no_page })

static inline bool fr_watches_module(const struct fr_witnesses *witnesses)
{
	return witnesses->page != &fr_no_page;
}

static inline bool fr_watches_vdso(const struct fr_witnesses *witnesses)
{
	return !fr_watches_module(witnesses) && witnesses->words[0] != &fr_still_word;
}

static inline bool fr_watches_vmclock(const struct fr_witnesses *witnesses)
{
	return witnesses->words[1] != &fr_still_word;
}

/* These two can tell of a clone while the kernel's generator is still the same in every copy. */
static inline bool fr_watches_a_device(const struct fr_witnesses *witnesses)
{
	return fr_watches_module(witnesses) || fr_watches_vmclock(witnesses);
}

/* Those that the devices have given so far, if the settings allow them. */
static inline struct fr_witnesses fr_device_witnesses(const struct fr_settings *settings)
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

/* The same, with the kernel's generation where there is no module. Sets needs_vdso_input. */
void fr_find_best_witnesses(struct fr_call *call, struct fr_witnesses *best);

#endif
