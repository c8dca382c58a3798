// SPDX-License-Identifier: MIT
/* The report as text. Any field may be missing or of the wrong type, the daemon's above all. */
#include <stdarg.h>
#include <string.h>
#include <time.h>

#include "cli/commands/status/report.h"

#define LABEL_WIDTH 19
#define LINE_WIDTH 80

struct moment {
	char text[48];
};

static const char *text_of(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "unknown";
}

static bool has(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return value && !json_is_null(value) && !json_is_false(value);
}

static long long number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static struct moment time_since(const json_t *object, const char *key)
{
	double then = json_number_value(json_object_get(object, key));
	double age = (double)time(NULL) - then;
	struct moment moment = { "never" };

	if (then <= 0)
		return moment;
	if (age < 120)
		snprintf(moment.text, sizeof(moment.text), "%.0f s ago", age > 0 ? age : 0);
	else if (age < 120 * 60)
		snprintf(moment.text, sizeof(moment.text), "%.0f min ago", age / 60);
	else
		snprintf(moment.text, sizeof(moment.text), "%.0f h ago", age / 3600);
	return moment;
}

PRINTF_LIKE(2) static void print_row(const char *label, const char *format, ...)
{
	va_list arguments;
	char value[1024];

	va_start(arguments, format);
	vsnprintf(value, sizeof(value), format, arguments);
	va_end(arguments);
	printf("%-*s", LABEL_WIDTH, label);
	print_escaped(stdout, value);
	putchar('\n');
}

/* For prose. A command stays on one line, so that it can be copied. */
static void print_wrapped_row(const char *label, const char *text)
{
	const size_t width = LINE_WIDTH - LABEL_WIDTH;

	for (const char *space; strlen(text) > width && (space = memrchr(text, ' ', width + 1));
	     text = space + 1, label = "")
		print_row(label, "%.*s", (int)(space - text), text);
	print_row(label, "%s", text);
}

static void print_clone_detection(const json_t *part)
{
	const char *level = text_of(part, "clone_detection_level");
	const char *source = text_of(part, "clone_detection_source");

	if (!strcmp(level, "none"))
		print_row("  Clone detection", "off: clones of a virtual machine are not detected");
	else if (!strcmp(level, "reported"))
		print_row("  Clone detection", "on: once the kernel reports them (%s)", source);
	else if (!strcmp(level, "immediate"))
		print_row("  Clone detection", "on: at once (%s)", source);
	else
		print_row("  Clone detection", "%s", level);
	if (has(part, "clone_detection_problem"))
		print_wrapped_row("", text_of(part, "clone_detection_problem"));
}

static void print_module(const json_t *module)
{
	const json_t *counters = json_object_get(module, "counters");

	if (has(module, "loaded"))
		print_row("Module", "loaded, version %s", text_of(module, "version"));
	else
		print_row("Module", "%s",
			  json_is_false(json_object_get(module, "installed")) ? "not installed" :
										"not loaded");
	if (has(module, "installed"))
		print_row("  Installed", "version %s", text_of(module, "installed_version"));
	if (!has(module, "loaded"))
		return;
	print_row("  Generator", "%s", text_of(module, "generator"));
	print_row("  Driver", "%s (%s backend)", text_of(module, "driver"),
		  text_of(module, "backend"));
	if (has(module, "selftest"))
		print_row("  Self-tests", "%s, last run %s", text_of(module, "selftest"),
			  time_since(module, "last_selftest").text);
	print_row("  Generation", "%lld", number_of(module, "generation"));
	print_clone_detection(module);
	if (has(module, "clones"))
		print_row("  Clones so far", "%lld", number_of(module, "clones"));
	print_row("  Last reseed", "%s",
		  has(counters, "last_reseed") ? time_since(counters, "last_reseed").text :
						 "unknown");
	if (has(counters, "bytes"))
		print_row("  Served", "%lld bytes in %lld reads", number_of(counters, "bytes"),
			  number_of(counters, "reads"));
}

static void print_kernel(const json_t *kernel)
{
	const char *protection = text_of(kernel, "protection");

	if (!strcmp(protection, "module"))
		protection = "in a clone, the module reseeds it";
	else if (!strcmp(protection, "notice"))
		protection = "in a clone, it reseeds if the hypervisor's notice comes";
	else if (!strcmp(protection, "clocks"))
		protection = "in a clone, the module reseeds it, but from the clocks alone";
	else if (!strcmp(protection, "none"))
		protection = "in a clone, it repeats until 'fastrand reseed --clone'";
	print_row("Kernel generator", "%s", protection);
}

static void print_daemon(const json_t *daemon)
{
	const json_t *status = json_object_get(daemon, "status");
	const json_t *sources = json_object_get(status, "sources");

	if (!has(daemon, "status")) {
		print_row("Daemon", "%s", text_of(daemon, "state"));
		return;
	}
	print_row("Daemon", "%s, version %s", text_of(daemon, "state"), text_of(status, "version"));
	for (size_t i = 0; i < json_array_size(sources); i++) {
		const json_t *source = json_array_get(sources, i);

		print_row("  Source", "%s: %s, %lld bytes, %lld failures, last success %s",
			  text_of(source, "name"), text_of(source, "state"),
			  number_of(source, "bytes"), number_of(source, "failures"),
			  time_since(source, "last_success").text);
		if (has(source, "detail"))
			print_wrapped_row("", text_of(source, "detail"));
	}
}

static void print_library(const json_t *library)
{
	print_row("Library", "version %s", text_of(library, "version"));
	if (!has(library, "generator"))
		return;
	print_row("  Generator", "%s (%s)", text_of(library, "generator"),
		  text_of(library, "implementation"));
	if (has(library, "uses_device"))
		print_row("  Seeded from", "getrandom and /dev/fastrand");
	else
		print_row("  Seeded from", "getrandom alone: %s",
			  text_of(library, "device_problem"));
	print_clone_detection(library);
	if (has(library, "caveats"))
		print_wrapped_row("  Limits", text_of(library, "caveats"));
}

static void print_findings(const json_t *findings, const char *label, const char *fix_label)
{
	for (size_t i = 0; i < json_array_size(findings); i++) {
		const json_t *finding = json_array_get(findings, i);

		putchar('\n');
		print_wrapped_row(label, text_of(finding, "message"));
		print_row(fix_label, "%s", text_of(finding, "fix"));
	}
}

void print_report(const json_t *tree)
{
	print_module(json_object_get(tree, "module"));
	print_kernel(json_object_get(tree, "kernel"));
	print_daemon(json_object_get(tree, "daemon"));
	print_library(json_object_get(tree, "library"));
	print_findings(json_object_get(tree, "notes"), "Note", "  If wanted");
	print_findings(json_object_get(tree, "problems"), "Problem", "  Fix");
}
