// SPDX-License-Identifier: MIT
/* Drawing from a source: its lock, the GIL, and failures as exceptions. */
#include "native.h"

#include <pthread.h>

/* A shorter call takes a few microseconds, which is less than handing over the GIL may cost. */
#define MIN_BYTES_WITHOUT_GIL 65536

static atomic_ulong process_number = 1;

static void number_child(void)
{
	process_number++;
}

bool watch_forks(void)
{
	return succeeded(-pthread_atfork(NULL, NULL, number_child));
}

bool succeeded(int err)
{
	PyObject *arguments;

	if (!err)
		return true;
	arguments = Py_BuildValue("(is)", -err, fastrand_strerror(err));
	if (arguments)
		PyErr_SetObject(PyExc_OSError, arguments);
	Py_XDECREF(arguments);
	return false;
}

static bool wait_for_holder(unsigned long holder)
{
	const struct timespec moment = { .tv_nsec = 20000 };
	PyThreadState *thread;

	/* The thread that holds it does not exist in this child, so waiting would never end. */
	if (holder != process_number) {
		PyErr_SetString(PyExc_RuntimeError,
				"another thread was using this seeded generator when the process "
				"forked: seed it again");
		return false;
	}
	thread = PyEval_SaveThread();
	nanosleep(&moment, NULL);
	PyEval_RestoreThread(thread);
	return !PyErr_CheckSignals();
}

/* The library refuses a second call on a seeded instance, where Python's users expect to wait. */
bool lock_source(struct source *source)
{
	while (source->is_seeded) {
		unsigned long holder = 0;

		if (atomic_compare_exchange_strong(&source->holder, &holder, process_number))
			break;
		if (!wait_for_holder(holder))
			return false;
	}
	return true;
}

void unlock_source(struct source *source)
{
	if (source->is_seeded)
		atomic_store_explicit(&source->holder, 0, memory_order_release);
}

bool draw(struct source *source, filler *fill, void *out, size_t len, const void *argument)
{
	PyThreadState *thread;
	int err;

	if (!lock_source(source))
		return false;
	thread = len >= MIN_BYTES_WITHOUT_GIL ? PyEval_SaveThread() : NULL;
	err = fill(source, out, len, argument);
	unlock_source(source);
	if (thread)
		PyEval_RestoreThread(thread);
	return succeeded(err);
}

int fill_bytes(struct source *source, void *out, size_t len, const void *Py_UNUSED(argument))
{
	return fastrand_rng_fill(source->rng, out, len);
}
