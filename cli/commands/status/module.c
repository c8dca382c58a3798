// SPDX-License-Identifier: MIT
/* The loaded module, as sysfs and /dev show it. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "cli/commands/status/installed.h"
#include "fastrand_ioctl.h"
#include "common/sysfs.h"

#define RELOAD_FIX                                                                             \
	"sudo systemctl stop fastrandd; sudo modprobe -r fastrand && sudo modprobe fastrand; " \
	"sudo systemctl start fastrandd  # or reboot, if it is in use"

static json_t *count_or_null(int64_t count)
{
	return count < 0 ? json_null() : json_integer(count);
}

static json_t *copy_count(const json_t *count)
{
	return json_is_integer(count) ? json_integer(json_integer_value(count)) : json_null();
}

/* The daemon's report has the counters in another shape. NULL if it has none. */
static json_t *counters_from_daemon(const struct daemon_reply *daemon)
{
	const json_t *module = json_object_get(daemon->status, "module");
	json_t *reseeds = json_object_get(module, "reseeds"), *counters;
	char name[NAME_MAX + 1];

	if (!json_is_integer(json_object_get(module, "bytes")))
		return NULL;
	/* Before the first reseed, sysfs has 0 where the daemon has null. */
	counters =
		json_pack("{s:o, s:o, s:I}", "bytes", copy_count(json_object_get(module, "bytes")),
			  "reads", copy_count(json_object_get(module, "reads")), "last_reseed",
			  json_integer_value(json_object_get(module, "last_reseed")));
	for (void *at = json_object_iter(reseeds); at; at = json_object_iter_next(reseeds, at)) {
		snprintf(name, sizeof(name), SYSFS_RESEEDS_PREFIX "%s", json_object_iter_key(at));
		json_object_set_new(counters, name, copy_count(json_object_iter_value(at)));
	}
	return counters;
}

/* sysfs opens the counters to one group alone, so the group fastrand-stats asks the daemon. */
static json_t *describe_refused_counters(struct report *report, const struct daemon_reply *daemon)
{
	json_t *counters = counters_from_daemon(daemon);

	if (counters)
		return counters;
	/* Joining the group helps only where a daemon runs and refuses this user. */
	report_refusal(
		report, "counters-refused",
		daemon->error == -EACCES ? JOIN_GROUP_FIX : "sudo fastrand status",
		"The module's counters and its last reseed are shown to root, and through the daemon to the group fastrand-stats.");
	return json_null();
}

static json_t *describe_counters(const struct sysfs_module *module)
{
	json_t *counters = module->counter_count ? json_object() : json_null();

	for (size_t i = 0; i < module->counter_count; i++)
		json_object_set_new(counters, module->counters[i].name,
				    count_or_null(module->counters[i].value));
	return counters;
}

static bool check_device(struct report *report, const char *expected)
{
	struct path node = report_path(report, FASTRAND_DEVICE_PATH);
	char actual[32] = "", fix[256];
	struct stat file;
	bool exists = !stat(node.text, &file);

	if (exists && S_ISCHR(file.st_mode))
		snprintf(actual, sizeof(actual), "%u:%u", major(file.st_rdev), minor(file.st_rdev));
	if (!actual[0] || (expected[0] && strcmp(expected, actual) != 0)) {
		snprintf(fix, sizeof(fix),
			 "%ssudo mknod -m 666 " FASTRAND_DEVICE_PATH
			 " c $(tr : ' ' <" FASTRAND_SYSFS_PATH
			 "/dev)  # for a container: --device " FASTRAND_DEVICE_PATH,
			 exists ? "sudo rm " FASTRAND_DEVICE_PATH " && " : "");
		report_problem(report, exists ? "device-wrong" : "device-missing", fix,
			       "The module is loaded, but " FASTRAND_DEVICE_PATH " %s.",
			       exists ? "is not its device" : "does not exist");
		return false;
	}
	if (access(node.text, R_OK)) {
		report_problem(report, "device-refused", "sudo chmod 666 " FASTRAND_DEVICE_PATH,
			       "This user may not read " FASTRAND_DEVICE_PATH ".");
		return false;
	}
	return true;
}

static void check_selftest(struct report *report, const struct sysfs_module *module)
{
	if (!strcmp(module->selftest, "failed"))
		report_problem(
			report, "module-selftest-failed", "sudo dmesg | grep fastrand",
			"A cipher gave a wrong answer in the module's self-tests, and its devices give no output until the module is loaded again. Suspect the CPU, the memory or the hypervisor.");
}

/* The width of the registers that a driver runs AES in, or 0 where its name does not tell. */
static unsigned int aes_register_bits(const char *driver)
{
	static const struct {
		const char *part_of_name;
		unsigned int bits;
	} known[] = {
		{ "aes-vaes512", 512 }, { "aes-vaes-avx512", 512 }, { "aes-vaes-avx10_512", 512 },
		{ "aes-vaes256", 256 }, { "aes-vaes-avx2", 256 },   { "aes-vaes-avx10_256", 256 },
		{ "aes-aesni", 128 },	{ "aes-armv8", 128 },	    { "aes-generic", 32 },
	};

	for (size_t i = 0; i < sizeof(known) / sizeof(*known); i++) {
		if (strstr(driver, known[i].part_of_name))
			return known[i].bits;
	}
	return 0;
}

static void check_aes_width(struct report *report, const struct sysfs_module *module)
{
	unsigned int in_use = aes_register_bits(module->driver);
	unsigned int builtin = aes_register_bits(module->builtin_driver);

	if (in_use && builtin > in_use)
		report_note(
			report, "module-wider-aes",
			"echo 'options fastrand backend=builtin' | sudo tee /etc/modprobe.d/fastrand-backend.conf; " RELOAD_FIX,
			"The kernel's driver runs AES on %u-bit registers. With backend=builtin the module would use %u-bit ones (%s).",
			in_use, builtin, module->builtin_driver);
}

static void examine_loaded(struct report *report, json_t *tree, const struct sysfs_module *module,
			   const struct daemon_reply *daemon)
{
	bool device_readable = check_device(report, module->device_numbers);
	const struct {
		const char *name;
		json_t *value;
	} members[] = {
		{ "version", string_or_null(module->version) },
		{ "generator", string_or_null(module->generator) },
		{ "driver", string_or_null(module->driver) },
		{ "builtin_driver", string_or_null(module->builtin_driver) },
		{ "backend", string_or_null(module->backend) },
		{ "generation", count_or_null(module->generation) },
		{ "clones", count_or_null(module->clones) },
		{ "kernel_protection", string_or_null(module->kernel_protection) },
		{ "clone_detection", module->clone_detection < 0 ?
					     json_null() :
					     json_boolean(module->clone_detection) },
		{ "clone_detection_level", string_or_null(module->clone_detection_level) },
		{ "clone_detection_source", string_or_null(module->clone_detection_source) },
		{ "selftest", string_or_null(module->selftest) },
		{ "last_selftest", count_or_null(module->last_selftest ?: -1) },
		{ "device_readable", json_boolean(device_readable) },
		{ "counters", module->counters_refused ? describe_refused_counters(report, daemon) :
							 describe_counters(module) },
	};

	for (size_t i = 0; i < sizeof(members) / sizeof(*members); i++)
		json_object_set_new(tree, members[i].name, members[i].value);
	check_selftest(report, module);
	check_aes_width(report, module);
}

json_t *examine_module(struct report *report, const struct daemon_reply *daemon)
{
	struct installed_module installed;
	struct sysfs_module module;
	json_t *tree;

	sysfs_read_module(report_path(report, "/sys").text, &module);
	find_installed_module(report, &installed);
	/* clang-format off */
	tree = json_pack("{s:b, s:o, s:o, s:o}",
			 "loaded", module.loaded,
			 "installed", installed.unknown ? json_null() : json_boolean(installed.found),
			 "installed_version", string_or_null(installed.version),
			 "signature_enforcement", string_or_null(signature_enforcement(report)));
	/* clang-format on */
	if (!module.loaded) {
		explain_not_loaded(report, &installed);
		return tree;
	}
	if (module.version[0] && strverscmp(module.version, installed.version) < 0)
		report_problem(report, "module-outdated", RELOAD_FIX,
			       "The loaded module (%s) is older than the installed one (%s).",
			       module.version, installed.version);
	examine_loaded(report, tree, &module, daemon);
	return tree;
}
