/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FR_PARAMS_H
#define FR_PARAMS_H

#include "core/choice.h"

#define FR_MAX_PERSONALIZATION 128

struct fr_params {
	/* These four can change at any time. */
	bool prediction_resistance;
	bool reseed_kernel;
	u64 reseed_interval;
	u64 reseed_bytes;
	u64 reseed_requests;

	u64 buffer_size;
	/* NULL where the rule chooses. */
	const struct fr_algorithm *algorithm;
	enum fr_rule rule;
	bool builtin_backend;
	char personalization[FR_MAX_PERSONALIZATION + 1];
};

extern struct fr_params fr_params;

#endif
