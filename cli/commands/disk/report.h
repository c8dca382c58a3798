/* SPDX-License-Identifier: MIT */
/* Printing verify's findings on standard output. */
#ifndef CLI_DISK_REPORT_H
#define CLI_DISK_REPORT_H

#include "cli/commands/disk/findings.h"
#include "cli/commands/disk/job.h"
#include "cli/commands/disk/record.h"

/* @record is the one that the findings go by, or NULL. */
void report_as_text(const struct job *job, const struct record *record,
		    const struct findings *findings, double seconds);
/* Needs the findings' log. */
void report_as_json(const struct job *job, const struct record *record,
		    const struct findings *findings);

#endif
