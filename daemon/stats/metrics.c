// SPDX-License-Identifier: MIT
#include "daemon/stats/metrics.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/stats/status.h"
#include "daemon/util.h"

struct metric {
	const char *name; /* after "fastrand_"; a counter if it ends in "_total" */
	const char *field;
	const char *help;
};

static const struct metric module_metrics[] = {
	{ "module_loaded", "loaded", "Whether the module is loaded." },
	{ "bytes_total", "bytes", "Bytes read from all of the module's nodes." },
	{ "reads_total", "reads", "Reads from all of the module's nodes." },
	{ "generation", "generation", "Rises whenever every generator must reseed." },
	{ "clone_detection", "clone_detection", "Whether clones of this machine are detected." },
	{ "clones_total", "clones", "Times that this machine has started as a new clone." },
	{ "last_reseed_timestamp_seconds", "last_reseed", "When a generator last reseeded." },
	{ "last_selftest_timestamp_seconds", "last_selftest",
	  "When the module last tested itself." },
};

static const struct metric daemon_metrics[] = {
	{ "daemon_healthy", "healthy",
	  "Whether the module is being fed, and passes its self-tests." },
	{ "daemon_interval_seconds", "interval", "Time between batches from one source." },
	{ "daemon_reload_failed", "reload_failed", "Whether the last reload was refused." },
	{ "daemon_feeds_total", "feeds", "Batches fed to the module." },
	{ "daemon_feed_errors_total", "feed_errors", "Batches that the control node refused." },
	{ "daemon_last_feed_timestamp_seconds", "last_feed", "When a batch was last fed." },
	{ "daemon_selftest_interval_seconds", "selftest_interval",
	  "Time between the self-tests that the daemon asks for." },
};

static const struct metric source_metrics[] = {
	{ "source_bytes_total", "bytes", "Bytes fed from the source." },
	{ "source_failures_total", "failures", "Times the source was set aside, for any cause." },
	{ "source_health_failures_total", "health_failures", "Batches that failed a health test." },
	{ "source_last_success_timestamp_seconds", "last_success",
	  "When a batch from the source was last fed." },
};

static void print_heading(FILE *out, const char *name, const char *help)
{
	fprintf(out, "# HELP fastrand_%s %s\n# TYPE fastrand_%s %s\n", name, help, name,
		strcmp(strrchr(name, '_') ?: "", "_total") == 0 ? "counter" : "gauge");
}

/* @labels is names and values in turn, then NULL. An unknown @value gives no sample. */
static void print_sample(FILE *out, const char *name, const char *const *labels,
			 const json_t *value)
{
	if (!json_is_number(value) && !json_is_boolean(value))
		return;

	fprintf(out, "fastrand_%s", name);
	for (size_t i = 0; labels && labels[i]; i += 2) {
		fprintf(out, "%c%s=\"", i ? ',' : '{', labels[i]);
		/* The document's strings hold no control character. */
		for (const char *c = labels[i + 1]; *c; c++) {
			if (*c == '"' || *c == '\\')
				fputc('\\', out);
			fputc(*c, out);
		}
		fputs(labels[i + 2] ? "\"" : "\"}", out);
	}
	if (json_is_integer(value))
		fprintf(out, " %" JSON_INTEGER_FORMAT "\n", json_integer_value(value));
	else if (json_is_real(value))
		fprintf(out, " %.12g\n", json_real_value(value));
	else
		fprintf(out, " %d\n", json_is_true(value));
}

static const char *text_of(const json_t *object, const char *field)
{
	return json_string_value(json_object_get(object, field)) ?: "";
}

static void print_table(FILE *out, const struct metric *table, size_t count, const json_t *object)
{
	for (const struct metric *metric = table; metric < table + count; metric++) {
		print_heading(out, metric->name, metric->help);
		print_sample(out, metric->name, NULL, json_object_get(object, metric->field));
	}
}

/* The sample is the place of @field's text among @choices, which end with NULL. */
static void print_choice(FILE *out, const struct metric *metric, const char *const *choices,
			 const json_t *object)
{
	print_heading(out, metric->name, metric->help);
	for (int i = 0; choices[i]; i++) {
		if (strcmp(choices[i], text_of(object, metric->field)) == 0)
			fprintf(out, "fastrand_%s %d\n", metric->name, i);
	}
}

static void print_clone_detection(FILE *out, const json_t *module)
{
	static const struct metric level = {
		"clone_detection_level", "clone_detection_level",
		"Clones are not detected (0), once the kernel reports them (1), or at once (2)."
	};
	const char *info[] = { "level", text_of(module, "clone_detection_level"), "source",
			       text_of(module, "clone_detection_source"), NULL };
	const char *protection[] = { "by", text_of(module, "kernel_protection"), NULL };

	print_choice(out, &level, (const char *[]){ "none", "reported", "immediate", NULL },
		     module);
	print_heading(out, "clone_detection_info", "The level of clone detection, and its source.");
	if (*text_of(module, level.field))
		print_sample(out, "clone_detection_info", info, json_true());
	print_heading(out, "kernel_protection_info",
		      "What reseeds the kernel's generator in a clone.");
	if (*protection[1])
		print_sample(out, "kernel_protection_info", protection, json_true());
}

static void print_module(FILE *out, const json_t *module)
{
	const char *info[] = { "version",   text_of(module, "version"),
			       "generator", text_of(module, "generator"),
			       "driver",    text_of(module, "driver"),
			       "backend",   text_of(module, "backend"),
			       NULL };
	static const struct metric selftest = {
		"selftest_failed", "selftest",
		"Whether the module's self-tests gave a wrong answer."
	};
	json_t *reseeds = json_object_get(module, "reseeds");

	print_heading(out, "module_info", "The module's version, and the generator in use.");
	if (json_is_true(json_object_get(module, "loaded")))
		print_sample(out, "module_info", info, json_true());
	print_table(out, module_metrics, ARRAY_SIZE(module_metrics), module);
	print_clone_detection(out, module);
	print_choice(out, &selftest, (const char *[]){ "passed", "failed", NULL }, module);

	print_heading(out, "reseeds_total", "Reseeds of the module's generators.");
	for (void *at = json_object_iter(reseeds); at; at = json_object_iter_next(reseeds, at)) {
		const char *labels[] = { "cause", json_object_iter_key(at), NULL };

		print_sample(out, "reseeds_total", labels, json_object_iter_value(at));
	}
}

static void print_states(FILE *out, const json_t *source)
{
	for (size_t i = 0; i < SOURCE_STATE_COUNT; i++) {
		const char *state = source_state_names[i];
		const char *labels[] = { "source", text_of(source, "name"), "state", state, NULL };

		print_sample(out, "source_state", labels,
			     json_boolean(strcmp(state, text_of(source, "state")) == 0));
	}
}

static void print_sources(FILE *out, const json_t *sources)
{
	print_heading(out, "source_state", "1 for the state that the source is in.");
	for (size_t i = 0; i < json_array_size(sources); i++)
		print_states(out, json_array_get(sources, i));

	for (size_t m = 0; m < ARRAY_SIZE(source_metrics); m++) {
		const struct metric *metric = &source_metrics[m];

		print_heading(out, metric->name, metric->help);
		for (size_t i = 0; i < json_array_size(sources); i++) {
			const json_t *source = json_array_get(sources, i);
			const char *labels[] = { "source", text_of(source, "name"), NULL };

			print_sample(out, metric->name, labels,
				     json_object_get(source, metric->field));
		}
	}
}

char *metrics_render(const json_t *document)
{
	const char *info[] = { "version", text_of(document, "version"), "io",
			       text_of(document, "io"), NULL };
	char *text = NULL;
	size_t len;
	FILE *out = open_memstream(&text, &len);
	int failed;

	if (!out)
		return NULL;
	print_module(out, json_object_get(document, "module"));
	print_heading(out, "daemon_info", "The daemon's version, and how it reads.");
	print_sample(out, "daemon_info", info, json_true());
	print_table(out, daemon_metrics, ARRAY_SIZE(daemon_metrics), document);
	print_sources(out, json_object_get(document, "sources"));

	failed = ferror(out);
	if (fclose(out) || failed) {
		free(text);
		return NULL;
	}
	return text;
}
