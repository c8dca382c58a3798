// SPDX-License-Identifier: MIT
#include "cli/commands/disk/record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/commands/disk/device.h"
#include "cli/json.h"
#include "cli/text.h"
#include "common/escape.h"
#include "fastrand.h"

#ifdef WITHOUT_JANSSON
void record_describe_target(struct record *record, const struct target *target)
{
	(void)record;
	(void)target;
}

const char *record_read(struct record *record)
{
	(void)record;
	return "fastrand was built without Jansson";
}

bool record_print(struct record *record, FILE *file)
{
	(void)record;
	(void)file;
	errno = ENOTSUP;
	return false;
}
#else

/* Goes up only when an older reader would misjudge a fill. A new member alone does not raise it. */
#define FORMAT 1

/* Holds on to @value, so that its texts stay. */
static json_t *keep(json_t *value)
{
	static json_t *kept;

	if (!kept)
		kept = json_array();
	json_array_append_new(kept, value);
	return value;
}

static const char *printable_or_null(const char *text)
{
	char escaped[TEXT_ESCAPED_SIZE(PATH_MAX)];

	text_escape(escaped, sizeof(escaped), text);
	return text[0] ? json_string_value(keep(json_string(escaped))) : NULL;
}

void record_describe_target(struct record *record, const struct target *target)
{
	char path[PATH_MAX];

	record->target_path = printable_or_null(realpath(target->path, path) ? path : target->path);
	record->kind = target->is_disk ? "disk" : target->is_folder ? "folder" : "file";
	record->model = printable_or_null(device_model(target->device).text);
	record->serial = printable_or_null(device_serial(target->device).text);
	record->disk_size = target->is_disk ? target->size : 0;
}

static const char *take_range(struct record *record, json_int_t offset, const json_t *size,
			      json_int_t written, json_int_t failed)
{
	json_int_t planned = json_integer_value(size);

	if (offset < 0)
		return "its offset is negative";
	if (json_is_null(size))
		planned = INT64_MAX - offset;
	if (planned <= 0 || planned > INT64_MAX - offset)
		return "its size is not a whole number within range";
	if (written < 0 || written > planned || failed < 0)
		return "what it gives as written or failed does not fit its size";
	record->start = (uint64_t)offset;
	record->end = (uint64_t)(offset + planned);
	record->reached = (uint64_t)(offset + written);
	record->failed = (uint64_t)failed;
	return NULL;
}

static const char *unpack(struct record *record, json_t *tree, json_error_t *error)
{
	json_int_t format, offset, written, failed;
	json_t *personalization, *size, *target;

	if (json_unpack_ex(tree, error, 0, "{s:I}", "format", &format))
		return error->text;
	if (format != FORMAT)
		return "its format is not 1, so it needs a later fastrand";
	if (json_unpack_ex(tree, error, 0,
			   "{s:s, s:s, s:o, s:I, s:o, s:I, s:I, s:s, s:o, s:{s:s, s:s}}", "seed_id",
			   &record->seed_id, "algorithm", &record->algorithm, "personalization",
			   &personalization, "offset", &offset, "size", &size, "written", &written,
			   "failed", &failed, "started", &record->started, "target", &target,
			   "target", "path", &record->target_path, "kind", &record->kind))
		return error->text;
	if (!fastrand_algorithm_find(record->algorithm))
		return "its algorithm is unknown";
	if (!json_is_string(personalization) && !json_is_null(personalization))
		return "its personalization is not a text";
	record->personalization = json_string_value(personalization);
	record->model = json_string_value(json_object_get(target, "model"));
	record->serial = json_string_value(json_object_get(target, "serial"));
	record->disk_size = (uint64_t)json_integer_value(json_object_get(target, "size"));
	return take_range(record, offset, size, written, failed);
}

const char *record_read(struct record *record)
{
	static char problem[JSON_ERROR_TEXT_LENGTH + 64];
	static json_error_t error;
	FILE *file = fopen(record->path, "re");
	uint8_t start[4];
	json_t *tree;
	size_t len;

	if (!file)
		return strerror(errno);
	len = fread(start, 1, sizeof(start), file);
	fseek(file, (long)text_bom_length(start, len), SEEK_SET);
	tree = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
	fclose(file);
	if (tree)
		return unpack(record, keep(tree), &error);
	snprintf(problem, sizeof(problem), "it is not JSON in UTF-8; line %d: %s", error.line,
		 error.text);
	return problem;
}

static json_t *size_or_null(uint64_t size)
{
	return size ? json_integer((json_int_t)size) : json_null();
}

bool record_print(struct record *record, FILE *file)
{
	char now[sizeof("2000-01-01T00:00:00Z")] = "";
	time_t seconds = time(NULL);
	json_t *tree, *target;
	struct tm parts;
	bool printed;

	if (gmtime_r(&seconds, &parts))
		strftime(now, sizeof(now), "%FT%TZ", &parts);
	if (!record->started)
		record->started = printable_or_null(now);
	target = json_pack("{s:s, s:s, s:o, s:s?, s:s?}", "path", record->target_path, "kind",
			   record->kind, "size", size_or_null(record->disk_size), "model",
			   record->model, "serial", record->serial);
	tree = json_pack("{s:i, s:s, s:o, s:s, s:s, s:o?, s:I, s:o, s:I, s:I, s:s, s:s, s:s?}",
			 "format", FORMAT, "version", FASTRAND_VERSION, "target", target, "seed_id",
			 record->seed_id, "algorithm", record->algorithm, "personalization",
			 json_string(record->personalization), "offset", (json_int_t)record->start,
			 "size",
			 size_or_null(record->end == UNTIL_FULL ? 0 : record->end - record->start),
			 "written", (json_int_t)(record->reached - record->start), "failed",
			 (json_int_t)record->failed, "started", record->started, "updated", now,
			 "finished", record->reached == record->end ? now : NULL);
	errno = ENOMEM; /* if there is no tree */
	printed = !json_dumpf(tree, file, JSON_INDENT(2)) && fputc('\n', file) != EOF;
	json_decref(tree);
	return printed;
}
#endif
