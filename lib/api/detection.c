// SPDX-License-Identifier: MIT
#include "detection.h"

static bool follows_kernel(const struct fr_call *call)
{
	return !call->settings.seeded && !call->settings.sources.callback;
}

/* vmclock says the same in every clone, and so does the kernel until it has reseeded. */
static bool seeds_differ_at_once(const struct fr_call *call)
{
	const struct fr_seed_record *record = &call->state->record;

	return record->took_cpu_random ||
	       (!record->device_error &&
		call->witnesses->page->flags & FASTRAND_PAGE_READS_DIFFER_AT_ONCE);
}

static u64 detection_level(const struct fr_call *call)
{
	const struct fr_witnesses *witnesses = call->witnesses;
	/* The module can report a clone that the kernel never hears of. */
	bool module_reports = witnesses->page->flags & FASTRAND_PAGE_CLONES_DETECTED &&
			      seeds_differ_at_once(call);

	if (fr_watches_vmclock(witnesses) && seeds_differ_at_once(call))
		return FASTRAND_CLONES_IMMEDIATE;
	return follows_kernel(call) && (module_reports || fr_kernel_reports_clones()) ?
		       FASTRAND_CLONES_REPORTED :
		       FASTRAND_CLONES_UNDETECTED;
}

static const char *detection_source(const struct fr_call *call)
{
	const char *with_vmclock = "vmclock";

	if (fr_watches_module(call->witnesses))
		with_vmclock = "vmclock module";
	else if (call->witnesses->words[0] != &fr_still_word)
		with_vmclock = "vmclock vdso";
	else if (follows_kernel(call))
		with_vmclock = "vmclock getrandom";
	else if (!fr_watches_vmclock(call->witnesses))
		return "none";
	return fr_watches_vmclock(call->witnesses) ? with_vmclock : strchr(with_vmclock, ' ') + 1;
}

static const char *detection_problem(const struct fr_call *call, u64 level)
{
	if (level == FASTRAND_CLONES_IMMEDIATE)
		return NULL;
	if (call->settings.seeded)
		return "a seeded instance repeats by design";
	if (call->settings.sources.callback)
		return "only the entropy callback can make clones differ";
	if (fr_watches_vmclock(call->witnesses))
		return "vmclock is watched, but there is no random instruction or VMGENID to reseed from";
	if (level == FASTRAND_CLONES_UNDETECTED)
		return "no VMGENID device is known to report to the kernel";
	return call->settings.sources.flags & FASTRAND_NO_DEVICE ?
		       "devices are turned off" :
		       "no vmclock page could be mapped";
}

void fr_describe_detection(const struct fr_call *call, struct fastrand_status *status)
{
	status->clone_detection = detection_level(call);
	status->clone_detection_source = detection_source(call);
	status->clone_detection_problem = detection_problem(call, status->clone_detection);
	if (follows_kernel(call))
		status->flags |= FASTRAND_STATUS_FOLLOWS_KERNEL;
	else if (!call->settings.seeded && fr_kernel_reports_clones())
		status->flags |= FASTRAND_STATUS_BEHIND_KERNEL;
}
