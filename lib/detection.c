// SPDX-License-Identifier: MIT
#include "detection.h"

#include "vdso.h"
#include "vmgenid.h"
#include "witness.h"

bool fr_follows_kernel(const struct fr_call *call)
{
	return !call->settings.entropy && (fr_watches_module(call->witnesses) ||
					   fr_watches_vdso(call->witnesses) || call->is_stateless);
}

/* vmclock says the same in every clone, and so does the kernel until it has reseeded. */
static bool seeds_differ_at_once(const struct fr_call *call)
{
	return call->state->took_cpu_random ||
	       (!call->state->device_error &&
		call->witnesses->page->flags & FASTRAND_PAGE_READS_DIFFER_AT_ONCE);
}

static u64 detection_level(const struct fr_call *call)
{
	const struct fr_witnesses *witnesses = call->witnesses;
	bool reported = fr_kernel_reports_clones();

	if (fr_watches_vmclock(witnesses) && seeds_differ_at_once(call))
		return FASTRAND_CLONES_IMMEDIATE;
	/* The module can report a clone that the kernel never hears of, and so never reseeds for. */
	if (fr_watches_module(witnesses))
		reported = witnesses->page->flags & FASTRAND_PAGE_CLONES_DETECTED &&
			   (reported || seeds_differ_at_once(call));
	return reported && fr_follows_kernel(call) ? FASTRAND_CLONES_REPORTED :
						     FASTRAND_CLONES_UNDETECTED;
}

static const char *detection_source(const struct fr_call *call)
{
	const char *with_vmclock = "vmclock";

	if (fr_watches_module(call->witnesses))
		with_vmclock = "vmclock module";
	else if (fr_watches_vdso(call->witnesses))
		with_vmclock = "vmclock vdso";
	else if (fr_follows_kernel(call))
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
	if (call->settings.entropy)
		return "only the entropy callback can make clones differ";
	if (fr_watches_vmclock(call->witnesses))
		return "vmclock is watched, but there is no random instruction or VMGENID to reseed from";
	if (level == FASTRAND_CLONES_REPORTED)
		return call->settings.flags & FASTRAND_NO_DEVICE ?
			       "devices are turned off" :
			       "no vmclock page could be mapped";
	if (fr_follows_kernel(call))
		return "no VMGENID device is known to report to the kernel";
	return fr_vdso_exists() ? "the kernel's reseeds cannot be seen: the vDSO's layout is "
				  "unknown, or a time namespace hides it" :
				  "the module is not in use, and the kernel has no vDSO getrandom";
}

void fr_describe_detection(const struct fr_call *call, struct fastrand_status *status)
{
	status->clone_detection = detection_level(call);
	status->clone_detection_source = detection_source(call);
	status->clone_detection_problem = detection_problem(call, status->clone_detection);
	if (!status->clone_detection && !call->settings.seeded &&
	    (fr_kernel_reports_clones() ||
	     (fr_kernel_may_report_clones() && !fr_follows_kernel(call))))
		status->flags |= FASTRAND_STATUS_BEHIND_KERNEL;
}
