// SPDX-License-Identifier: MIT
#include "cli/commands/status/installed.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/sysfs.h"

#define SECURE_BOOT_VARIABLE "firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define DKMS_KEY "/var/lib/dkms/mok.pub"
#define UBUNTU_DKMS_KEY "/var/lib/shim-signed/mok/MOK.der"
#define LOAD_FIX "sudo modprobe fastrand"

/* modinfo looks where modprobe would, and knows how a module may be compressed and signed. */
static FILE *start_modinfo(const struct report *report, pid_t *child)
{
	/* An ordinary user's PATH often lacks sbin. */
	static const char *const programs[] = { "/usr/sbin/modinfo", "/sbin/modinfo", "modinfo" };
	char *const on_this_system[] = { "modinfo", "fastrand", NULL };
	char *const below_root[] = { "modinfo", "-b", (char *)report->root, "fastrand", NULL };
	char *const *arguments = report->root[0] ? below_root : on_this_system;
	posix_spawn_file_actions_t actions;
	int ends[2], error = -1;

	if (pipe2(ends, O_CLOEXEC))
		return NULL;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	for (size_t i = 0; error && i < sizeof(programs) / sizeof(*programs); i++)
		error = posix_spawnp(child, programs[i], &actions, NULL, arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	if (!error)
		return fdopen(ends[0], "r");
	close(ends[0]);
	return NULL;
}

static bool kernel_has_modules(const struct report *report)
{
	struct utsname kernel;

	uname(&kernel);
	return !access(report_path(report, "/lib/modules/%s", kernel.release).text, F_OK);
}

void find_installed_module(const struct report *report, struct installed_module *module)
{
	pid_t child;
	FILE *fields = start_modinfo(report, &child);
	char line[1024];
	int status = 0;

	*module = (struct installed_module){ .unknown = !fields && kernel_has_modules(report) };
	if (!fields)
		return;
	while (fgets(line, sizeof(line), fields)) {
		module->found |= !strncmp(line, "filename:", strlen("filename:"));
		/* The version goes into a suggested command, so it holds nothing for a shell. */
		module->described |=
			sscanf(line, "version: %63[-+~.0-9A-Za-z]", module->version) == 1;
		module->has_signature |= !strncmp(line, "sig_id:", strlen("sig_id:"));
		sscanf(line, "signer: %127[ -~]", module->signer);
	}
	fclose(fields);
	waitpid(child, &status, 0);
	/* It names a file that has gone, if the index still lists it, and then fails. */
	module->found &= status == 0;
}

static bool secure_boot_is_on(const char *sysfs)
{
	char variable[SYSFS_TEXT_SIZE] = { 0 }; /* four bytes of attributes, then the value */

	return !sysfs_read_text(sysfs, SECURE_BOOT_VARIABLE, variable) && variable[4] == 1;
}

const char *signature_enforcement(const struct report *report)
{
	struct path sysfs = report_path(report, "/sys");
	char text[SYSFS_TEXT_SIZE];

	sysfs_read_text(sysfs.text, "kernel/security/lockdown", text);
	if (strstr(text, "[integrity]") || strstr(text, "[confidentiality]"))
		return secure_boot_is_on(sysfs.text) ? "Secure Boot lockdown" : "kernel lockdown";
	sysfs_read_text(sysfs.text, "module/module/parameters/sig_enforce", text);
	if (text[0] == 'Y')
		return secure_boot_is_on(sysfs.text) ? "Secure Boot" : "module.sig_enforce";
	return NULL;
}

static void explain_signature(struct report *report, const struct installed_module *module,
			      const char *enforcement)
{
	const char *key = report_has_file(report, UBUNTU_DKMS_KEY) ? UBUNTU_DKMS_KEY : DKMS_KEY;
	char fix[512];

	if (module->described && !module->has_signature) {
		snprintf(
			fix, sizeof(fix),
			"sudo dkms build --force fastrand/%s && sudo dkms install --force fastrand/%s && sudo mokutil --import %s  # then reboot and choose Enroll MOK",
			module->version, module->version, key);
		report_problem(
			report, "module-unsigned", fix,
			"The kernel enforces module signatures (%s) and refuses the module, which is unsigned. Have DKMS sign it, and enrol DKMS's key.",
			enforcement);
		return;
	}
	/* Only an attempt to load it tells whether the kernel trusts the key. */
	snprintf(fix, sizeof(fix),
		 LOAD_FIX " || sudo mokutil --import %s  # then reboot and choose Enroll MOK", key);
	report_problem(
		report, "module-key-not-enrolled", fix,
		"The module is not loaded. The kernel enforces module signatures (%s), and refuses it unless it is signed with an enrolled key%s%s.",
		enforcement, module->signer[0] ? "; it is signed by " : "", module->signer);
}

void explain_not_loaded(struct report *report, const struct installed_module *module)
{
	const char *enforcement = signature_enforcement(report);

	if (module->found && enforcement)
		explain_signature(report, module, enforcement);
	else if (module->found)
		report_problem(report, "module-not-loaded", LOAD_FIX,
			       "The module is installed but not loaded.");
	else if (module->unknown)
		report_note(
			report, "modinfo-missing", "sudo apt install kmod",
			"The module is not loaded, and only modinfo can tell whether it is installed.");
	else if (report_has_file(report, "/var/lib/dkms/fastrand"))
		report_problem(
			report, "module-not-built",
			"sudo apt install linux-headers-$(uname -r) && sudo dkms autoinstall && " LOAD_FIX,
			"DKMS has the module's source, but has not built it for the running kernel.");
	else
		report_note(
			report, "module-not-installed", INSTALL_FIX,
			"The module is not installed. The library and this command work without it.");
}
