// SPDX-License-Identifier: GPL-2.0
#include <linux/bitops.h>
#include <linux/ktime.h>

#include "backend.h"
#include "generation.h"
#include "health.h"

/* A bit for each kind of cipher. */
static unsigned long failed_kinds __read_mostly;
static time64_t tested_at;

bool fr_cipher_has_failed(enum fr_cipher_kind kind)
{
	return test_bit(kind, &failed_kinds);
}

bool fr_any_cipher_has_failed(void)
{
	return READ_ONCE(failed_kinds);
}

time64_t fr_health_tested_at(void)
{
	return READ_ONCE(tested_at);
}

static void note_verdict(void)
{
	WRITE_ONCE(tested_at, ktime_get_real_seconds());
}

void __init fr_health_init(void)
{
	note_verdict();
}

static void retire_cipher(enum fr_cipher_kind kind)
{
	set_bit(kind, &failed_kinds);
	/* No CPU gives out its buffer after this, and none can fill it again. */
	fr_generation_raise(FR_CAUSE_FORCED);
	pr_err("%s gives no more output until the module is loaded again\n",
	       fr_backends[kind].driver);
}

/* Each test has a generator of its own, so callers and readers need not wait for one another. */
int fr_health_repeat_tests(void)
{
	int obstacle = 0;

	for (int kind = 0; kind < FR_CIPHER_KINDS; kind++) {
		int err;

		if (!fr_backends[kind].algorithm || fr_cipher_has_failed(kind))
			continue;
		err = fr_backend_selftest(&fr_backends[kind]);
		if (err == -EBADMSG)
			retire_cipher(kind);
		else
			obstacle = obstacle ?: err;
	}
	if (obstacle && !fr_any_cipher_has_failed())
		return obstacle;
	note_verdict();
	return fr_any_cipher_has_failed() ? -EBADMSG : 0;
}
