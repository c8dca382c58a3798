// SPDX-License-Identifier: MIT
#include "daemon/selftest.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/control.h"
#include "daemon/log.h"
#include "daemon/loop.h"

#define RETRY_MS 60000

static struct selftest_status status;
static uint64_t due_ms;

static ssize_t ask_module(struct loop_request *request)
{
	(void)request;
	return control_run_selftests();
}

static void record_answer(void *owner, ssize_t err)
{
	enum selftest_result previous = status.result;

	(void)owner;
	due_ms = monotonic_ms() + status.interval_ms;
	switch (err) {
	case 0:
		status.result = SELFTEST_PASSED;
		if (previous != SELFTEST_PASSED)
			log_info("the module passed its self-tests");
		break;
	case -EBADMSG:
		status.result = SELFTEST_FAILED;
		if (previous != SELFTEST_FAILED)
			log_error(
				"the module failed its self-tests; the kernel's log names the cipher");
		break;
	case -ENOTTY:
		/* The open control node pins the module, so this answer cannot change. */
		status.result = SELFTEST_UNSUPPORTED;
		due_ms = UINT64_MAX;
		log_info("this module tests itself only as it loads");
		break;
	default:
		status.result = SELFTEST_ERROR;
		due_ms = monotonic_ms() + MIN(status.interval_ms, RETRY_MS);
		if (previous != SELFTEST_ERROR)
			log_warning("cannot run the module's self-tests: %s", strerror((int)-err));
	}
}

uint64_t selftest_run(uint64_t interval_ms)
{
	static struct loop_request request = { .done = record_answer };

	status.interval_ms = interval_ms;
	if (!request.pending && !ms_until(due_ms)) {
		int err = loop_call(&request, ask_module);

		if (err)
			record_answer(NULL, err);
	}
	return request.pending ? UINT64_MAX : due_ms;
}

const struct selftest_status *selftest_status(void)
{
	return &status;
}
