/* SPDX-License-Identifier: MIT */
/* Asking before fill overwrites anything. */
#ifndef CLI_DISK_CONSENT_H
#define CLI_DISK_CONSENT_H

#include "cli/commands/disk/job.h"

/* Names the target and what would be lost, and asks unless the user has @agreed. Exits on a no. */
void require_consent(const struct job *job, bool agreed);

#endif
