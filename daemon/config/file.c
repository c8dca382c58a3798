// SPDX-License-Identifier: MIT
/* Reading and writing whole configuration files. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/config/config.h"
#include "daemon/sources/health.h"
#include "daemon/log.h"
#include "daemon/config/value.h"

#define MAX_FILE_SIZE (1 << 20)
#define LONG_PATH 180

/* Returns NULL, or what went wrong. The caller frees @text either way. */
static const char *read_whole(int fd, char **text, size_t *len)
{
	struct stat info;
	ssize_t got;

	if (fstat(fd, &info))
		return strerror(errno);
	/* A FIFO or a device might never end. */
	if (!S_ISREG(info.st_mode))
		return "not a regular file";
	*text = malloc(MAX_FILE_SIZE + 1);
	if (!*text)
		return strerror(ENOMEM);
	while ((got = read(fd, *text + *len, MAX_FILE_SIZE + 1 - *len)) > 0)
		*len += got;
	if (got < 0)
		return strerror(errno);
	return *len > MAX_FILE_SIZE ? "larger than 1 MiB" : NULL;
}

bool config_load(const char *path, struct config *config)
{
	const char *name = path ?: CONFIG_DEFAULT_PATH, *problem = NULL;
	int fd = open(name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	struct config_error error = { 0 };
	char *text = NULL;
	size_t len = 0;

	if (fd >= 0) {
		problem = read_whole(fd, &text, &len);
		close(fd);
	} else if (path || errno != ENOENT) {
		problem = strerror(errno);
	}
	if (!problem && !config_parse(text ?: "", len, config, &error))
		problem = error.cause;
	free(text);

	if (error.line)
		log_error("%s:%u: %s", name, error.line, problem);
	else if (problem)
		log_error("%s: %s", name, problem);
	return !problem;
}

/* The quote that keeps @text whole when it is read back, if it needs one. */
static const char *quote_for(const char *text)
{
	if (text[0] == '"')
		return "'";
	if (!strchr("'# \t", text[0]) && !strchr(" \t", text[strlen(text) - 1]) &&
	    !strstr(text, " #") && !strstr(text, "\t#"))
		return "";
	return strchr(text, '"') ? "'" : "\"";
}

static void print_source(const struct source_config *source, FILE *out)
{
	struct health_limits limits = health_limits_for(source->min_entropy, source->sample_bits);
	const char *quote = quote_for(source->name);
	char text[VALUE_TEXT_SIZE];

	fprintf(out, "\n[source %s%s%s]\n", quote, source->name, quote);
	fprintf(out, "enabled = %s\n", source->enabled ? "yes" : "no");
	if (source->kind == SOURCE_FILE) {
		/* Blanks could take a long path's line past what can be read back. */
		const char *equals = strlen(source->path) > LONG_PATH ? "=" : " = ";

		quote = quote_for(source->path);
		fprintf(out, "path%s%s%s%s\n", equals, quote, source->path, quote);
	}
	fprintf(out, "sample_bits = %u\n", source->sample_bits);
	fprintf(out, "min_entropy = %s\n", value_format_entropy(text, source->min_entropy));
	fprintf(out, "# fails at %u equal samples in a row, or %u in a window of %u\n",
		limits.repetition_cutoff, limits.proportion_cutoff, limits.window);
}

void config_print(const struct config *config, FILE *out)
{
	char text[VALUE_TEXT_SIZE];

	fprintf(out, "[daemon]\ninterval = %s\n", value_format_duration(text, config->interval_ms));
	fprintf(out, "max_backoff = %s\n", value_format_duration(text, config->max_backoff_ms));
	for (size_t i = 0; i < config->source_count; i++)
		print_source(&config->sources[i], out);
}
