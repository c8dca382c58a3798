/* SPDX-License-Identifier: MIT */
/* What `fastrand status` finds out. One JSON tree is behind both forms of output. */
#ifndef CLI_STATUS_REPORT_H
#define CLI_STATUS_REPORT_H

#include <limits.h>
#include <stdbool.h>

#include "cli/json.h"
#include "cli/message.h"

#define JOIN_GROUP_FIX "sudo usermod -aG fastrand-stats \"$USER\"  # then log in again"
#define INSTALL_FIX "make setup  # in fastrand's source folder"

struct report {
	const char *root; /* put before every path; "" for this system */
	json_t *problems;
	json_t *notes;
	bool unhealthy;
	bool health_unknown; /* this user may not ask some part */
};

struct path {
	char text[PATH_MAX];
};

PRINTF_LIKE(2) struct path report_path(const struct report *report, const char *format, ...);
bool report_has_file(const struct report *report, const char *path);

/* @id is for programs, and never changes. @fix is a shell command. */
PRINTF_LIKE(4)
void report_finding(json_t *list, const char *id, const char *fix, const char *format, ...);
/* Something that is installed does not work as it should. */
#define report_problem(report, ...) \
	((report)->unhealthy = true, report_finding((report)->problems, __VA_ARGS__))
/* This user may not look: listed as a problem, but no sign of ill health. */
#define report_refusal(report, ...) report_finding((report)->problems, __VA_ARGS__)
/* All is well, but more is to be had. */
#define report_note(report, ...) report_finding((report)->notes, __VA_ARGS__)

/* JSON's null for NULL, "" and anything that is not UTF-8. */
json_t *string_or_null(const char *text);

struct daemon_reply {
	int error; /* 0 or a negative errno */
	json_t *status; /* NULL after an error */
};

struct daemon_reply ask_daemon(const struct report *report);

/* Each returns its part of the tree. examine_daemon() takes over the reply's status. */
json_t *examine_module(struct report *report, const struct daemon_reply *daemon);
json_t *examine_daemon(struct report *report, const struct daemon_reply *daemon);
json_t *examine_library(struct report *report);
json_t *examine_kernel(const struct report *report, const json_t *module);

/* 0 to 2 for none, reported and immediate, and otherwise -1. */
int clone_level_named(const char *name);
/* Adds a problem if the whole machine's protection against clones is below that level. */
void require_clone_level(struct report *report, const json_t *module, const json_t *kernel,
			 int required);

void print_report(const json_t *tree);

#endif
