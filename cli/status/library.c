// SPDX-License-Identifier: MIT
/* The library, as it runs in this very process. */
#include "cli/status/report.h"
#include "fastrand.h"

json_t *examine_library(struct report *report)
{
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	bool detected;

	if (fastrand_get_status(&status)) {
		report_problem(report, "library-selftest-failed", "fastrand selftest",
			       "The library failed its self-test, and gives no output.");
		return json_pack("{s:s}", "version", fastrand_version());
	}
	if (status.flags & FASTRAND_STATUS_BAD_ENVIRONMENT)
		report_problem(report, "library-bad-environment", "unset FASTRAND_ALGORITHM",
			       "FASTRAND_ALGORITHM names no generator, and is ignored.");
	if (!(status.flags & FASTRAND_STATUS_MEMORY_LOCKED))
		report_problem(report, "library-memory-unlocked",
			       "sudo prlimit --memlock=8388608 --pid $$",
			       "The library may not lock its memory, so its state can reach swap.");
	detected = status.flags & FASTRAND_STATUS_CLONES_DETECTED;
	/* clang-format off */
	return json_pack("{s:s, s:s, s:s, s:b, s:o, s:b, s:s, s:s, s:b, s:o}",
			 "version", fastrand_version(),
			 "generator", status.algorithm,
			 "implementation", status.implementation,
			 "uses_device", !!(status.flags & FASTRAND_STATUS_DEVICE),
			 "device_problem", string_or_null(status.device_problem),
			 "clone_detection", detected,
			 "clone_detection_level", detected ? "reported" : "none",
			 "clone_detection_source", detected ? "module" : "none",
			 "memory_locked", !!(status.flags & FASTRAND_STATUS_MEMORY_LOCKED),
			 "caveats", string_or_null(status.caveats));
	/* clang-format on */
}
