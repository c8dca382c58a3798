// SPDX-License-Identifier: MIT
/* The lists can outgrow any memory, so they are printed from the log, and never made into a tree. */
#include <inttypes.h>
#include <string.h>

#include "cli/commands/disk/report.h"
#include "cli/json.h"

#ifdef WITHOUT_JANSSON
void report_as_json(const struct job *job, const struct record *record,
		    const struct findings *findings)
{
	(void)job;
	(void)record;
	(void)findings;
	require_jansson("verify --json");
}
#else

static const char *const verdict_names[] = {
	[INTACT] = "intact",	     [UNFINISHED] = "unfinished", [DAMAGED] = "damaged",
	[BLANK] = "blank",	     [WRONG_SEED] = "wrong-seed", [WRAPS] = "wraps",
	[ENDS_EARLY] = "ends-early",
};

/* Takes over @value. NULL, as from a path that is not UTF-8, prints as null. */
static void print_member(const char *name, json_t *value)
{
	printf("  \"%s\": ", name);
	json_dumpf(value ? value : json_null(), stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
	puts(",");
	json_decref(value);
}

static json_t *json_size(uint64_t size)
{
	return json_integer((json_int_t)size);
}

static void print_entry(const struct range *range, const char *ending)
{
	printf("\n    {\"offset\": %" PRIu64 ", \"length\": %" PRIu64 "}%s", range->start,
	       range->end - range->start, ending);
}

/* The runs that are in any of @states, widened to whole sectors and merged. */
static void print_list(const char *name, FILE *log, uint64_t states, const char *ending)
{
	struct range run, merged = { 0 };

	printf("  \"%s\": [", name);
	fseek(log, 0, SEEK_SET);
	while (fread(&run, sizeof(run), 1, log)) {
		if (!(run.states & states))
			continue;
		run.start -= run.start % SECTOR_SIZE;
		if (merged.end && run.start > merged.end)
			print_entry(&merged, ",");
		if (!merged.end || run.start > merged.end)
			merged.start = run.start;
		merged.end = next_boundary(run.end - 1, SECTOR_SIZE, UINT64_MAX);
	}
	if (ferror(log))
		fail("cannot read the list of damage back: %s", strerror(errno));
	if (merged.end)
		print_entry(&merged, "\n  ");
	printf("]%s\n", ending);
}

void report_as_json(const struct job *job, const struct record *record,
		    const struct findings *findings)
{
	const struct stray *stray = strays_example(&findings->strays);
	json_t *bytes = json_object();

	for (int state = GOOD; state < STATES; state++)
		json_object_set_new(bytes, state_names[state], json_size(findings->bytes[state]));
	puts("{");
	print_member("target", json_string(job->target.path));
	print_member("offset", json_size(findings->start));
	print_member("size", json_size(findings->end - findings->start));
	print_member("checked", json_size(findings->reached - findings->start));
	print_member("written", record ? json_size(record->reached - record->start) : NULL);
	print_member("record", record && record->path[0] ? json_string(record->path) : NULL);
	print_member("direct", json_boolean(job->target.direct));
	print_member("verdict", json_string(verdict_names[findings_verdict(findings)]));
	print_member("bytes", bytes);
	print_member("misplaced",
		     stray ? json_pack("{s:o, s:o}", "offset", json_size(stray->offset),
				       "written_to", json_size(stray->written_to)) :
			     NULL);
	print_list("damaged", findings->log, UINT64_MAX, ",");
	for (int state = GOOD + 1; state < STATES; state++)
		print_list(state_names[state], findings->log, 1U << state,
			   state + 1 < STATES ? "," : "");
	puts("}");
}
#endif
