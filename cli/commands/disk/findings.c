// SPDX-License-Identifier: MIT
#include "cli/commands/disk/findings.h"

#include <errno.h>
#include <string.h>

#include "cli/message.h"

/* Less than this share of the range, misplaced or lost, is damage and not a false size. */
#define FALSE_SIZE_SHARE 16

const char *const state_names[STATES] = { "good", "missing", "zeroed", "corrupted", "unreadable" };

void findings_begin(struct findings *findings, uint64_t start, uint64_t end, bool keeps_log)
{
	findings->start = findings->reached = start;
	findings->end = end;
	findings->cell_size = (end - start + CELLS - 1) / CELLS;
	findings->log = keeps_log ? tmpfile() : NULL;
	if (keeps_log && !findings->log)
		fail("cannot make a temporary file for the list of damage: %s", strerror(errno));
}

size_t findings_cell(const struct findings *findings, uint64_t position)
{
	return (size_t)((position - findings->start) / findings->cell_size);
}

static void log_run(struct findings *findings)
{
	if (findings->log && findings->run.states)
		fwrite(&findings->run, sizeof(findings->run), 1, findings->log);
}

static void extend_run(struct findings *findings, struct range damage)
{
	if (findings->run.end == damage.start && findings->run.states == damage.states) {
		findings->run.end = damage.end;
		return;
	}
	log_run(findings);
	findings->run = damage;
}

static void extend_range(struct findings *findings, struct range damage)
{
	struct range *latest = &findings->latest, *longest = &findings->longest;

	if (!findings->range_count || latest->end != damage.start) {
		*latest = damage;
		findings->range_count++;
	}
	latest->end = damage.end;
	latest->states |= damage.states;
	if (findings->range_count <= RANGES_SHOWN)
		findings->shown[findings->range_count - 1] = *latest;
	if (latest->end - latest->start > longest->end - longest->start)
		*longest = *latest;
}

void findings_add(struct findings *findings, enum state state, uint64_t end)
{
	struct range span = { findings->reached, end, 1U << state };

	findings->bytes[state] += end - span.start;
	findings->reached = end;
	if (state == GOOD || span.start == end)
		return;
	extend_run(findings, span);
	extend_range(findings, span);
	for (size_t cell = findings_cell(findings, span.start);
	     cell <= findings_cell(findings, end - 1); cell++) {
		if (findings->cells[cell] < state)
			findings->cells[cell] = (uint8_t)state;
	}
}

void findings_end(struct findings *findings)
{
	log_run(findings);
	if (findings->log && (fflush(findings->log) || ferror(findings->log)))
		fail("the target is damaged, but the list cannot be kept in a temporary file: %s",
		     strerror(errno));
}

/* The last cell's worth may still be right, since a drive can answer from a cache of its own. */
static bool ends_early(const struct findings *findings)
{
	const struct range *lost = &findings->longest;

	return findings->seed_is_proven && !findings->bytes[MISSING] &&
	       findings->reached == findings->end && lost->start > findings->start &&
	       findings->end - lost->end <= findings->cell_size &&
	       lost->end - lost->start >= (findings->end - findings->start) / FALSE_SIZE_SHARE;
}

enum verdict findings_verdict(const struct findings *findings)
{
	const struct strays *strays = &findings->strays;

	if (!findings->range_count)
		return findings->reached == findings->end && !findings->fill_is_unfinished ?
			       INTACT :
			       UNFINISHED;
	if (strays->found >= CELLS / FALSE_SIZE_SHARE && strays->found > strays->count / 2)
		return WRAPS;
	if (findings->bytes[ZEROED] == findings->reached - findings->start)
		return BLANK;
	if (findings->bytes[CORRUPTED] && !findings->seed_is_proven && !strays->found &&
	    !findings->fill_is_known)
		return WRONG_SEED;
	return ends_early(findings) ? ENDS_EARLY : DAMAGED;
}
