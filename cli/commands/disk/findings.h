/* SPDX-License-Identifier: MIT */
/* What verify has found, in memory that does not grow with the target or with its damage. */
#ifndef CLI_DISK_FINDINGS_H
#define CLI_DISK_FINDINGS_H

#include <stdio.h>

#include "cli/commands/disk/strays.h"

#define RANGES_SHOWN 16

/* Of a sector. The map shows the highest in each cell. */
enum state {
	GOOD,
	MISSING, /* past the end of a file */
	ZEROED,
	CORRUPTED,
	UNREADABLE,
	STATES
};

enum verdict {
	INTACT,
	UNFINISHED, /* no damage as far as verify, or the fill, has got */
	DAMAGED,
	BLANK,
	WRONG_SEED,
	WRAPS,
	ENDS_EARLY
};

extern const char *const state_names[STATES];

struct range {
	uint64_t start, end;
	uint64_t states; /* a bit for each that occurs in it */
};

struct findings {
	uint64_t start, end, reached;
	uint64_t bytes[STATES];
	bool seed_is_proven;
	bool fill_is_known; /* from its record, or since it has just run: the range was written */
	bool fill_is_unfinished; /* it was to go on past @end */
	struct strays strays;

	uint64_t cell_size;
	uint8_t cells[CELLS];

	/* Damage, with neighbours merged whatever their state. */
	uint64_t range_count;
	struct range shown[RANGES_SHOWN], latest, longest;

	/* On request, every run of one state goes to a temporary file, as a struct range. */
	FILE *log;
	struct range run;
};

void findings_begin(struct findings *findings, uint64_t start, uint64_t end, bool keeps_log);
/* All from where the last call ended up to @end is in @state. */
void findings_add(struct findings *findings, enum state state, uint64_t end);
void findings_end(struct findings *findings);

size_t findings_cell(const struct findings *findings, uint64_t position);
enum verdict findings_verdict(const struct findings *findings);

#endif
