// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "cli/commands/status/report.h"

#define EXIT_HEALTH_UNKNOWN 3

static struct flag check_flag = { "check", 0, NULL,
				  "Exit with 1 if what is installed is unhealthy,\n"
				  "or 3 if this user may not ask the daemon",
				  NULL };
static struct flag json_flag = { "json", 0, NULL, "Print one JSON object", NULL };
static struct flag require_flag = { "require-clones", 0, "LEVEL",
				    "Count it as unhealthy if clones are detected\n"
				    "below LEVEL: reported or immediate",
				    NULL };
static struct flag root_flag = { "root", 0, "FOLDER",
				 "Look for the module and the daemon in the\n"
				 "system that is mounted at FOLDER",
				 NULL };

static const char *requested_root(void)
{
	struct stat folder;

	if (!root_flag.value)
		return "";
	if (stat(root_flag.value, &folder))
		fail("cannot examine '%s': %s", root_flag.value, strerror(errno));
	if (!S_ISDIR(folder.st_mode))
		fail("cannot examine '%s': %s", root_flag.value, strerror(ENOTDIR));
	return root_flag.value;
}

static int required_clone_level(void)
{
	int level = clone_level_named(require_flag.value);

	if (require_flag.value && level < 1)
		fail_usage("--require-clones must be reported or immediate, not '%s'",
			   require_flag.value);
	return level;
}

static void exit_with_verdict(const struct report *report)
{
	if (fflush(stdout) || ferror(stdout))
		fail("cannot write the report: %s", strerror(errno));
	if (report->unhealthy)
		fail("what is installed is unhealthy");
	if (report->health_unknown) {
		warning("this user may not ask the daemon, so its health is unknown");
		exit(EXIT_HEALTH_UNKNOWN);
	}
}

static void run_status(char *const operands[])
{
	int required_level = required_clone_level();
	struct report report = { .root = requested_root(),
				 .problems = json_array(),
				 .notes = json_array() };
	struct daemon_reply reply = ask_daemon(&report);
	json_t *module = examine_module(&report, &reply);
	json_t *daemon = examine_daemon(&report, &reply);
	json_t *library = examine_library(&report);
	json_t *kernel = examine_kernel(&report, module);
	json_t *tree = json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "module", module, "kernel",
				 kernel, "daemon", daemon, "library", library, "problems",
				 report.problems, "notes", report.notes);

	(void)operands;
	if (!tree)
		fail("out of memory");
	if (require_flag.value)
		require_clone_level(&report, module, kernel, required_level);
	if (json_flag.value)
		print_json(tree);
	else
		print_report(tree);
	json_decref(tree);
	if (check_flag.value || require_flag.value)
		exit_with_verdict(&report);
}

const struct command status_command = {
	.name = "status",
	.operands = "",
	.summary = "Show the state of the module, the daemon and the library",
	.details = "For whatever is missing or refused, it gives the command that fixes it.\n",
	.examples = "  fastrand status\n"
		    "  fastrand status --check --require-clones immediate >/dev/null\n"
		    "  fastrand status --json | jq -r '.problems[].fix'\n",
	.flags = FLAGS(&check_flag, &json_flag, &require_flag, &root_flag),
	.run = run_status,
};
