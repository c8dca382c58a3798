// SPDX-License-Identifier: MIT
/* Stream: an instance of the library, behind Random and BitGenerator. */
#include "native.h"

/* Skipping this much takes some milliseconds, so Ctrl-C ends a long skip. */
#define SKIP_STEP (UINT64_C(1) << 31)

static bool open_instance(struct source *source, const struct fastrand_options *options)
{
	char message[FASTRAND_ERROR_SIZE];
	int err;

	/* The thread's generator is the fastest, and threads never contend for it. */
	if (!options->seed && !options->algorithm && !options->personalization_len)
		return true;
	err = fastrand_rng_new(&source->rng, options, message, sizeof(message));
	source->is_seeded = options->seed;
	if (err == -EINVAL) {
		PyErr_Format(PyExc_ValueError, "%s", message);
		return false;
	}
	return succeeded(err);
}

static bool skip_to(struct source *source, uint64_t position)
{
	while (source->is_seeded && position) {
		uint64_t step = Py_MIN(position, SKIP_STEP);

		if (!succeeded(fastrand_rng_skip(source->rng, step)) || PyErr_CheckSignals())
			return false;
		position -= step;
	}
	return true;
}

static PyObject *new_stream(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords))
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	const char *seed, *personalization;
	Py_ssize_t seed_len, personalization_len;
	unsigned long long position;
	PyObject *self;

	if (!PyArg_ParseTuple(args, "z#zy#K", &seed, &seed_len, &options.algorithm,
			      &personalization, &personalization_len, &position))
		return NULL;
	options.seed = seed;
	options.seed_len = seed_len;
	options.personalization = personalization;
	options.personalization_len = personalization_len;
	self = PyType_GenericAlloc(type, 0);
	if (self &&
	    !(open_instance(source_of(self), &options) && skip_to(source_of(self), position)))
		Py_CLEAR(self);
	return self;
}

static void free_stream(PyObject *self)
{
	PyObject *type = (PyObject *)Py_TYPE(self);

	fastrand_rng_free(source_of(self)->rng);
	PyObject_Free(self);
	Py_DECREF(type);
}

static PyObject *tell_position(PyObject *self, PyObject *Py_UNUSED(argument))
{
	struct source *source = source_of(self);
	uint64_t position;

	if (!lock_source(source))
		return NULL;
	position = fastrand_rng_tell(source->rng);
	unlock_source(source);
	return PyLong_FromUnsignedLongLong(position);
}

static PyMethodDef methods[] = {
	DRAWING_CALLS,
	{ "random", draw_double, METH_NOARGS, "Return a float from [0, 1)." },
	{ "below", draw_below, METH_O, "Return an integer below a bound of 1 to 2**64 - 1." },
	{ "tell", tell_position, METH_NOARGS, "Return how many bytes a seeded stream has given." },
	{ 0 },
};

static PyType_Slot slots[] = {
	{ Py_tp_doc, "Stream(seed, algorithm, personalization, position, /)\n--\n\n" },
	{ Py_tp_new, new_stream },
	{ Py_tp_dealloc, free_stream },
	{ Py_tp_methods, methods },
	{ 0 },
};

PyType_Spec stream_spec = {
	.name = "libfastrand._native.Stream",
	.basicsize = sizeof(struct stream),
	.flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE,
	.slots = slots,
};
