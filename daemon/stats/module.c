// SPDX-License-Identifier: MIT
#include "daemon/stats/module.h"

#include <string.h>

#include "common/sysfs.h"
#include "common/escape.h"

static json_t *text_or_null(const char *raw)
{
	char text[TEXT_ESCAPED_SIZE(SYSFS_TEXT_SIZE)];

	text_escape(text, sizeof(text), raw);
	return *text ? json_string(text) : json_null();
}

static json_t *count_or_null(int64_t count)
{
	return count < 0 ? json_null() : json_integer(count);
}

static json_t *reseeds_by_cause(const struct sysfs_module *module)
{
	const size_t prefix_len = strlen(SYSFS_RESEEDS_PREFIX);
	char cause[TEXT_ESCAPED_SIZE(NAME_MAX)];
	json_t *reseeds = json_object();

	for (size_t i = 0; i < module->counter_count; i++) {
		const struct sysfs_counter *counter = &module->counters[i];

		if (strncmp(counter->name, SYSFS_RESEEDS_PREFIX, prefix_len) != 0)
			continue;
		text_escape(cause, sizeof(cause), counter->name + prefix_len);
		json_object_set_new(reseeds, cause, count_or_null(counter->value));
	}
	return reseeds;
}

json_t *module_document(const char *sysfs)
{
	struct sysfs_module module;

	sysfs_read_module(sysfs, &module);
	/* clang-format off */
	return json_pack("{sb so so so so so so so so so so so so so so so so so}",
		"loaded", module.loaded,
		"version", text_or_null(module.version),
		"generator", text_or_null(module.generator),
		"driver", text_or_null(module.driver),
		"builtin_driver", text_or_null(module.builtin_driver),
		"backend", text_or_null(module.backend),
		"clone_detection",
			module.clone_detection < 0 ? json_null() : json_boolean(module.clone_detection),
		"clone_detection_level", text_or_null(module.clone_detection_level),
		"clone_detection_source", text_or_null(module.clone_detection_source),
		"clones", count_or_null(module.clones),
		"kernel_protection", text_or_null(module.kernel_protection),
		"selftest", text_or_null(module.selftest),
		"last_selftest", count_or_null(module.last_selftest ?: -1),
		"generation", count_or_null(module.generation),
		"bytes", count_or_null(sysfs_find_counter(&module, "bytes")),
		"reads", count_or_null(sysfs_find_counter(&module, "reads")),
		"last_reseed", count_or_null(sysfs_find_counter(&module, "last_reseed") ?: -1),
		"reseeds", reseeds_by_cause(&module));
	/* clang-format on */
}
