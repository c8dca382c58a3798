// SPDX-License-Identifier: MIT
/* The kernel's own generator, which every other program uses, and the verdict on clones. */
#include <glob.h>
#include <string.h>

#include "cli/commands/status/report.h"

#define SNAPSHOTS_FIX \
	"sudo modprobe fastrand  # and have the hypervisor offer VMGENID: see fastrand(4)"

static const char *const levels[] = { "none", "reported", "immediate" };

int clone_level_named(const char *name)
{
	for (size_t i = 0; name && i < sizeof(levels) / sizeof(*levels); i++)
		if (!strcmp(name, levels[i]))
			return (int)i;
	return -1;
}

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

/* The driver's folder has a link to each of its devices, which links back. */
static bool vmgenid_driver_is_bound(const struct report *report)
{
	glob_t found;

	if (glob(report_path(report, "/sys/bus/*/drivers/vmgenid/*/driver").text, 0, NULL, &found))
		return false;
	globfree(&found);
	return true;
}

json_t *examine_kernel(const struct report *report, const json_t *module)
{
	const char *protection = text_of(module, "kernel_protection");

	if (!protection)
		protection = vmgenid_driver_is_bound(report) ? "notice" : "none";
	return json_pack("{s:s}", "protection", protection);
}

void require_clone_level(struct report *report, const json_t *module, const json_t *kernel,
			 int required)
{
	const char *protection = text_of(kernel, "protection");
	/* Without the module, the kernel's notice is all that the machine as a whole has. */
	int level = !strcmp(protection, "module") ?
			    clone_level_named(text_of(module, "clone_detection_level")) :
			    !strcmp(protection, "notice");

	if (level < required)
		report_problem(
			report, "clones-below-required", SNAPSHOTS_FIX,
			"Clones of this machine must be detected at the level %s, but for the kernel's generator the level is %s.",
			levels[required], levels[level > 0]);
}
