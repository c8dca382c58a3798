// SPDX-License-Identifier: MIT
#include "cli/commands/disk/strays.h"

void strays_sample(struct strays *strays, size_t cell, uint64_t first_word, uint64_t offset)
{
	if (cell < strays->next_cell)
		return;
	strays->next_cell = cell + 1;
	strays->samples[strays->count++] = (struct stray){ first_word, offset, 0 };
	strays->filter[first_word % STRAY_FILTER_SIZE] = true;
}

void strays_match(struct strays *strays, uint64_t first_word, uint64_t offset)
{
	if (!strays->filter[first_word % STRAY_FILTER_SIZE])
		return;
	for (size_t i = 0; i < strays->count; i++) {
		struct stray *sample = &strays->samples[i];

		if (sample->first_word == first_word && !sample->written_to) {
			sample->written_to = offset;
			strays->found++;
		}
	}
}

const struct stray *strays_example(const struct strays *strays)
{
	for (size_t i = 0; i < strays->count; i++) {
		if (strays->samples[i].written_to)
			return &strays->samples[i];
	}
	return NULL;
}
