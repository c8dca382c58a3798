// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <unistd.h>

#include "cli/commands/disk/report.h"

#define MAP_WIDTH 64

static const char state_marks[STATES] = { '.', '-', '0', 'X', '!' };

static struct phrase size_phrase(uint64_t size)
{
	return bytes_phrase((double)size);
}

static void print_totals(const struct findings *findings)
{
	for (int state = GOOD; state < STATES; state++) {
		if (findings->bytes[state])
			printf("  %-11s%10s  (%" PRIu64 " bytes)\n", state_names[state],
			       size_phrase(findings->bytes[state]).text, findings->bytes[state]);
	}
}

static void print_map(const struct findings *findings)
{
	size_t cells = findings_cell(findings, findings->reached - 1) + 1;

	for (size_t cell = 0; cell < cells; cell++) {
		if (cell % MAP_WIDTH == 0)
			printf("\n%12s  ",
			       size_phrase(findings->start + cell * findings->cell_size).text);
		putchar(state_marks[findings->cells[cell]]);
	}
	printf("\n%12s", "");
	for (int state = GOOD; state < STATES; state++) {
		if (findings->bytes[state])
			printf("  %c %s", state_marks[state], state_names[state]);
	}
	putchar('\n');
}

static void print_range(const struct range *range)
{
	const char *separator = "  ";

	printf("%16" PRIu64 "%16" PRIu64, range->start, range->end - range->start);
	for (int state = GOOD; state < STATES; state++) {
		if (range->states & 1U << state) {
			printf("%s%s", separator, state_names[state]);
			separator = ", ";
		}
	}
	putchar('\n');
}

static void print_ranges(const struct findings *findings)
{
	printf("\n%16s%16s\n", "offset", "length");
	for (size_t i = 0; i < findings->range_count && i < RANGES_SHOWN; i++)
		print_range(&findings->shown[i]);
	if (findings->range_count > RANGES_SHOWN)
		printf("  and %" PRIu64 " more; --json lists them all\n",
		       findings->range_count - RANGES_SHOWN);
	putchar('\n');
}

static void explain_wrong_seed(const struct job *job)
{
	puts("WRONG SEED? Nothing matches. The seed, --algorithm or --personalization is not\n"
	     "that of the fill, or the target was never filled or has been overwritten.");
	if (job->seed_path)
		puts("A seed file counts byte for byte: a newline, CR or byte order mark that an\n"
		     "editor has added makes it another seed.");
}

static void explain_wrapping(const struct findings *findings)
{
	const struct stray *stray = strays_example(&findings->strays);

	printf("FALSE SIZE: the drive wraps round, and has kept only %s of %s.\n"
	       "Offset %" PRIu64 " holds what was written to offset %" PRIu64 ".\n",
	       size_phrase(findings->bytes[GOOD]).text,
	       size_phrase(findings->reached - findings->start).text, stray->offset,
	       stray->written_to);
}

static void explain_early_end(const struct findings *findings)
{
	printf("DAMAGED: the data ends at offset %" PRIu64 " (%s).\n"
	       "%s the drive has a false size or has failed from there on.\n",
	       findings->longest.start, size_phrase(findings->longest.start).text,
	       findings->fill_is_known ? "So" : "The fill stopped there, or");
}

static void explain_unfinished(const struct findings *findings)
{
	if (findings->reached < findings->end)
		puts("UNFINISHED: no damage so far.");
	else
		printf("UNFINISHED: the fill stopped, and only %s is known to be written. That is right.\n",
		       size_phrase(findings->end - findings->start).text);
}

static void explain_damage(const struct findings *findings)
{
	printf("DAMAGED: %s in %" PRIu64 " range%s.\n",
	       size_phrase(findings->reached - findings->start - findings->bytes[GOOD]).text,
	       findings->range_count, findings->range_count > 1 ? "s" : "");
	if (findings->bytes[CORRUPTED] && !findings->seed_is_proven)
		puts("Nothing matches: it has kept nothing, has been overwritten, or is another target.");
}

static void print_coverage(const struct job *job, const struct findings *findings)
{
	uint64_t end = findings->end, size = job->target.size;

	if (findings->start < end && (findings->start || end < size))
		printf("Only bytes %" PRIu64 " to %" PRIu64 " are judged; it has %" PRIu64 ".\n",
		       findings->start, end - 1, size);
}

static void print_verdict(const struct job *job, const struct record *record,
			  const struct findings *findings)
{
	switch (findings_verdict(findings)) {
	case INTACT:
		printf("OK: every byte is right.%s\n",
		       record ? "" : " With no record of the fill, the size written is unknown.");
		break;
	case UNFINISHED:
		explain_unfinished(findings);
		break;
	case DAMAGED:
		explain_damage(findings);
		break;
	case BLANK:
		printf("BLANK: it holds only zeros, so it has kept nothing%s.\n",
		       findings->fill_is_known ? "" : " or was never filled");
		break;
	case WRONG_SEED:
		explain_wrong_seed(job);
		break;
	case WRAPS:
		explain_wrapping(findings);
		break;
	case ENDS_EARLY:
		explain_early_end(findings);
		break;
	}
}

void report_as_text(const struct job *job, const struct record *record,
		    const struct findings *findings, double seconds)
{
	uint64_t size = findings->reached - findings->start - findings->bytes[MISSING];

	printf("Read %s in %s, %s/s%s.\n", size_phrase(size).text, time_phrase(seconds).text,
	       bytes_phrase((double)size / seconds).text,
	       job->target.direct ? "" : ", without direct I/O but with the cache emptied");
	if (findings->range_count) {
		print_totals(findings);
		if (isatty(STDOUT_FILENO))
			print_map(findings);
		print_ranges(findings);
	} else if (size && isatty(STDOUT_FILENO)) {
		print_map(findings);
	}
	print_coverage(job, findings);
	if (!record && findings->range_count)
		puts("With no record of the fill, the size written is unknown.");
	print_verdict(job, record, findings);
}
