/* SPDX-License-Identifier: MIT */
/* The module's part of the status document. */
#ifndef DAEMON_MODULE_H
#define DAEMON_MODULE_H

#include <jansson.h>

/* @sysfs is where sysfs is mounted. What cannot be read is null, never a made-up zero. */
json_t *module_document(const char *sysfs);

#endif
