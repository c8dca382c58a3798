/* SPDX-License-Identifier: MIT */
#ifndef CLI_RUN_REPORT_H
#define CLI_RUN_REPORT_H

/* Runs the program as a child, says what served it, and ends as it did. */
_Noreturn void run_with_report(char *const words[]);

#endif
