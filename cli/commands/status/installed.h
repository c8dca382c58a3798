/* SPDX-License-Identifier: MIT */
/* The module's file on disk, and what would keep the kernel from loading it. */
#ifndef CLI_STATUS_INSTALLED_H
#define CLI_STATUS_INSTALLED_H

#include "cli/commands/status/report.h"

/* Strings are empty where unknown. */
struct installed_module {
	bool unknown; /* there is no modinfo to ask */
	bool found; /* for the running kernel */
	bool described; /* it has a version */
	bool has_signature;
	char version[64];
	char signer[128];
};

void find_installed_module(const struct report *report, struct installed_module *module);
/* Why the kernel demands signed modules, as a phrase, or NULL if it does not. */
const char *signature_enforcement(const struct report *report);
/* Adds the problem or note that says why the module is not loaded. */
void explain_not_loaded(struct report *report, const struct installed_module *module);

#endif
