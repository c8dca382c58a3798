// SPDX-License-Identifier: MIT
/* What the lines of the configuration mean: sections, keys and defaults. */
#include "daemon/config/config.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "daemon/util.h"
#include "daemon/config/line.h"
#include "daemon/config/value.h"
#include "common/escape.h"

enum key {
	INTERVAL,
	MAX_BACKOFF,
	PATH,
	MIN_ENTROPY,
	SAMPLE_BITS,
	ENABLED,
	KEY_COUNT
};

#define FIRST_SOURCE_KEY PATH

static const char *const key_names[KEY_COUNT] = {
	[INTERVAL] = "interval",       [MAX_BACKOFF] = "max_backoff", [PATH] = "path",
	[MIN_ENTROPY] = "min_entropy", [SAMPLE_BITS] = "sample_bits", [ENABLED] = "enabled",
};

static const struct config defaults = {
	.interval_ms = 30 * 1000,
	.max_backoff_ms = 3600 * 1000,
	.source_count = 3,
	.sources = {
		{ "getrandom", "", SOURCE_GETRANDOM, 0, 8, true },
		{ "cpu", "", SOURCE_CPU, 0, 8, true },
		{ "hwrng", "/dev/hwrng", SOURCE_FILE, 0, 8, true },
	},
};

/* Where a section and its keys stand in the file; 0 for what is not there. */
struct section_lines {
	unsigned int heading;
	unsigned int keys[KEY_COUNT];
};

struct parser {
	unsigned int line;
	struct config *config;
	struct config_error *error;
	struct source_config *source; /* NULL in [daemon], and before any heading */
	struct section_lines daemon_lines, source_lines[CONFIG_MAX_SOURCES];
};

PRINTF_LIKE(3, 4) static bool fail(struct parser *p, unsigned int line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(p->error->cause, sizeof(p->error->cause), format, args);
	va_end(args);
	p->error->line = line;
	return false;
}

static struct section_lines *lines_of(struct parser *p, const struct source_config *source)
{
	return source ? &p->source_lines[source - p->config->sources] : &p->daemon_lines;
}

static bool begin_source(struct parser *p, char *written_name)
{
	struct source_config added = { .kind = SOURCE_FILE, .sample_bits = 8, .enabled = true };
	const char *problem = value_unquote(written_name);
	struct config *config = p->config;
	size_t i = 0;

	if (problem || !*written_name)
		return fail(p, p->line, "%s", problem ?: "a source needs a name: [source NAME]");
	if (!text_escape(added.name, sizeof(added.name), written_name))
		return fail(p, p->line, "the name is longer than %zu bytes",
			    sizeof(added.name) - 1);

	while (i < config->source_count && strcasecmp(config->sources[i].name, added.name) != 0)
		i++;
	if (i == CONFIG_MAX_SOURCES)
		return fail(p, p->line, "more than %d sources, the built-in ones included",
			    CONFIG_MAX_SOURCES);
	if (p->source_lines[i].heading)
		return fail(p, p->line, "source %s is already defined on line %u", added.name,
			    p->source_lines[i].heading);
	if (i == config->source_count)
		config->sources[config->source_count++] = added;
	p->source_lines[i].heading = p->line;
	p->source = &config->sources[i];
	return true;
}

static bool begin_section(struct parser *p, char *heading)
{
	size_t word_len = strcspn(heading, BLANKS);
	char *after_word = heading + word_len;

	if (word_len == strlen("source") && strncasecmp(heading, "source", word_len) == 0)
		return begin_source(p, after_word + strspn(after_word, BLANKS));
	if (strcasecmp(heading, "daemon") != 0)
		return fail(p, p->line, "unknown section [%s]; expected [daemon] or [source NAME]",
			    heading);
	p->source = NULL;
	return true;
}

/* Ignores case, and takes a hyphen or a space for an underscore. */
static bool key_matches(const char *written, const char *name)
{
	for (; *written && *name; written++, name++) {
		if (tolower((unsigned char)*written) != *name &&
		    !(*name == '_' && strchr("- ", *written)))
			return false;
	}
	return !*written && !*name;
}

static const char *set_path(struct source_config *source, const char *path)
{
	if (source->kind != SOURCE_FILE)
		return "this built-in source has no path; give yours another name";
	if (path[0] != '/')
		return "expected an absolute path";
	_Static_assert(sizeof(source->path) > CONFIG_LINE_MAX, "a path is never cut short");
	snprintf(source->path, sizeof(source->path), "%s", path);
	return NULL;
}

static const char *set_value(struct parser *p, enum key key, const char *value)
{
	if (!p->source)
		return value_parse_duration(value, key == INTERVAL ? &p->config->interval_ms :
								     &p->config->max_backoff_ms);
	switch (key) {
	case PATH:
		return set_path(p->source, value);
	case MIN_ENTROPY:
		return value_parse_entropy(value, &p->source->min_entropy);
	case SAMPLE_BITS:
		return value_parse_sample_bits(value, &p->source->sample_bits);
	default:
		return value_parse_bool(value, &p->source->enabled);
	}
}

static bool apply_setting(struct parser *p, const char *name, const char *written)
{
	struct section_lines *lines = lines_of(p, p->source);
	char value[CONFIG_LINE_MAX + 1];
	const char *problem;
	enum key key = 0;

	while (key < KEY_COUNT && !key_matches(name, key_names[key]))
		key++;
	if (key == KEY_COUNT)
		return fail(p, p->line, "unknown key \"%s\"; %s", name,
			    p->source ?
				    "a source takes path, min_entropy, sample_bits and enabled" :
				    "[daemon] takes interval and max_backoff");
	if ((key >= FIRST_SOURCE_KEY) != (p->source != NULL))
		return fail(p, p->line, "%s belongs under %s", key_names[key],
			    p->source ? "[daemon]" : "[source NAME]");
	if (lines->keys[key])
		return fail(p, p->line, "%s is already set on line %u", key_names[key],
			    lines->keys[key]);
	lines->keys[key] = p->line;

	snprintf(value, sizeof(value), "%s", written);
	problem = value_unquote(value) ?: set_value(p, key, value);
	return problem ? fail(p, p->line, "%s = %s: %s", key_names[key], written, problem) : true;
}

static bool finish_source(struct parser *p, struct source_config *source)
{
	const struct section_lines *lines = lines_of(p, source);
	uint64_t full_entropy = source->sample_bits * NANOBITS_PER_BIT;

	if (source->kind == SOURCE_FILE && !source->path[0])
		return fail(
			p, lines->heading,
			"source %s needs a path (the built-in ones are getrandom, cpu and hwrng)",
			source->name);
	/* Cautious claims: they catch a stuck source, and spare a raw one false alarms. */
	if (!source->min_entropy)
		source->min_entropy = full_entropy / (source->kind == SOURCE_FILE ? 8 : 2);
	if (source->min_entropy > full_entropy)
		return fail(p, lines->keys[MIN_ENTROPY],
			    "min_entropy is more than sample_bits (%u)", source->sample_bits);
	return true;
}

bool config_parse(const char *text, size_t len, struct config *config, struct config_error *error)
{
	struct parser p = { .config = config, .error = error };
	const char *end = text + len;
	bool any_enabled = false;

	*config = defaults;
	*error = (struct config_error){ 0 };

	for (p.line = 1; text < end; p.line++) {
		struct config_line line;

		if (!config_line_take(&text, end, &line))
			return fail(&p, p.line, "%s", line.mistake);
		if (line.heading && !begin_section(&p, line.heading))
			return false;
		if (line.key && !apply_setting(&p, line.key, line.value))
			return false;
	}
	for (size_t i = 0; i < config->source_count; i++) {
		if (!finish_source(&p, &config->sources[i]))
			return false;
		any_enabled |= config->sources[i].enabled;
	}
	return any_enabled || fail(&p, 0, "every source is disabled");
}
