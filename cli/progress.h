/* SPDX-License-Identifier: MIT */
/* A line on standard error that shows how a long run is going. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

#include "cli/phrase.h"

enum progress_unit {
	PROGRESS_BYTES,
	PROGRESS_ITEMS
};

/* Without this call the others do nothing. A @total of 0 means that the run is endless. */
void progress_start(double total, enum progress_unit unit);
/* Starts again from 0, for one pass of several over so many @bytes. */
void progress_start_stage(const char *name, double bytes, bool quiet);
/* From here on SIGUSR1 prints a line at the next progress_add(), terminal or not, as in dd. */
void progress_answer_sigusr1(void);
/* Any thread may call it. */
void progress_add(uint64_t amount);
/* If a line was shown, these replace it with the run's totals, or with nothing. */
void progress_finish(void);
void progress_erase(void);

#endif
