// SPDX-License-Identifier: MIT
/* The library, as it runs in this very process. */
#include <errno.h>
#include <unistd.h>

#include "cli/generator.h"
#include "cli/commands/status/report.h"
#include "fastrand.h"

#define VMCLOCK_PATH "/dev/vmclock0"

static const char *name_detection_level(uint64_t level)
{
	switch (level) {
	case FASTRAND_CLONES_UNDETECTED:
		return "none";
	case FASTRAND_CLONES_REPORTED:
		return "reported";
	case FASTRAND_CLONES_IMMEDIATE:
		return "immediate";
	}
	return NULL;
}

static void check_flags(struct report *report, uint64_t flags)
{
	if (flags & FASTRAND_STATUS_BAD_ENVIRONMENT)
		report_problem(report, "library-bad-environment", "unset FASTRAND_ALGORITHM",
			       "FASTRAND_ALGORITHM names no generator, and is ignored.");
	if (flags & FASTRAND_STATUS_BAD_DEVICE_VARIABLE)
		report_problem(report, "library-bad-device-variable", "unset FASTRAND_DEVICE",
			       "FASTRAND_DEVICE is neither on nor off, and is ignored.");
	if (!(flags & FASTRAND_STATUS_MEMORY_LOCKED))
		report_problem(report, "library-memory-unlocked",
			       "sudo prlimit --memlock=8388608 --pid $$",
			       "The library may not lock its memory, so its state can reach swap.");
}

/* The node would add nothing beside the module, which offers the page too, or with devices off. */
static void check_vmclock(struct report *report, const struct fastrand_status *status)
{
	if (status->device_error && status->device_error != -ECANCELED &&
	    access(VMCLOCK_PATH, R_OK) && errno == EACCES)
		report_note(
			report, "library-vmclock-refused",
			"echo 'SUBSYSTEM==\"misc\", KERNEL==\"vmclock0\", MODE=\"0444\"' | sudo tee /etc/udev/rules.d/60-vmclock.rules && sudo udevadm control --reload && sudo udevadm trigger --sysname-match=vmclock0",
			"This user may not read " VMCLOCK_PATH
			", through which the library could detect clones at once.");
}

json_t *examine_library(struct report *report)
{
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	int error = fastrand_get_status(&status);

	if (error == -EBADMSG)
		report_problem(report, "library-selftest-failed", "fastrand selftest",
			       "The library failed its self-test, and gives no output.");
	else if (error)
		report_problem(report, "library-unseeded",
			       "strace -e trace=getrandom fastrand uuid",
			       "The library cannot draw: %s.", fastrand_strerror(error));
	if (error)
		return json_pack("{s:s}", "version", fastrand_version());
	check_flags(report, status.flags);
	check_vmclock(report, &status);
	/* clang-format off */
	return json_pack("{s:s, s:s, s:s, s:b, s:o, s:b, s:o, s:o, s:o, s:b, s:o}",
		"version", fastrand_version(),
		"generator", status.algorithm,
		"implementation", status.implementation,
		"uses_device", !!(status.flags & FASTRAND_STATUS_DEVICE),
		"device_problem", string_or_null(status.device_problem),
		"clone_detection", status.clone_detection != FASTRAND_CLONES_UNDETECTED,
		"clone_detection_level", string_or_null(name_detection_level(status.clone_detection)),
		"clone_detection_source", string_or_null(status.clone_detection_source),
		"clone_detection_problem", string_or_null(status.clone_detection_problem),
		"memory_locked", !!(status.flags & FASTRAND_STATUS_MEMORY_LOCKED),
		"caveats", string_or_null(status.caveats));
	/* clang-format on */
}
