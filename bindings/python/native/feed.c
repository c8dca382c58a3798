// SPDX-License-Identifier: MIT
/*
 * Feed: the functions that numpy draws through. It calls them a word at a time, without the GIL and
 * under the bit generator's own lock, and gives them no way to report a failure.
 */
#include "native.h"

/* The start of numpy's bitgen_t, declared here so that building needs no numpy. */
struct bit_generator {
	void *feed;
	uint64_t (*next_uint64)(void *feed);
	uint32_t (*next_uint32)(void *feed);
	double (*next_double)(void *feed);
	uint64_t (*next_raw)(void *feed);
};

struct feed {
	PyObject base;
	/* A call of the library for each word would make a normal a third dearer than with PCG64. */
	struct fastrand_reserve *reserve;
	PyObject *stream;
};

static uint64_t next_uint64(void *feed)
{
	return fastrand_reserve_u64(((struct feed *)feed)->reserve);
}

static uint32_t next_uint32(void *feed)
{
	return fastrand_reserve_u32(((struct feed *)feed)->reserve);
}

static double next_double(void *feed)
{
	return fastrand_reserve_double(((struct feed *)feed)->reserve);
}

static void free_feed(PyObject *self)
{
	PyObject *type = (PyObject *)Py_TYPE(self);
	struct feed *feed = (struct feed *)self;

	fastrand_reserve_free(feed->reserve);
	Py_XDECREF(feed->stream);
	PyObject_Free(self);
	Py_DECREF(type);
}

/* numpy keeps the feed's address, so a new state is a new stream in the same feed. */
static PyObject *connect_feed(PyObject *self, PyObject *args)
{
	struct fastrand_status status = FASTRAND_STATUS_INIT;
	struct feed *feed = (struct feed *)self;
	PyObject *stream, *capsule, *previous = feed->stream;
	struct bit_generator *generator;
	struct fastrand_reserve *reserve;

	if (!PyArg_ParseTuple(args, "O!O", state_of(self)->stream_type, &stream, &capsule))
		return NULL;
	generator = PyCapsule_GetPointer(capsule, "BitGenerator");
	/* Asking for the status seeds the generator, while a failure can still be an exception. */
	if (!generator || !succeeded(fastrand_rng_get_status(source_of(stream)->rng, &status)) ||
	    !succeeded(fastrand_reserve_new(&reserve, source_of(stream)->rng)))
		return NULL;
	fastrand_reserve_free(feed->reserve);
	feed->reserve = reserve;
	feed->stream = Py_NewRef(stream);
	Py_XDECREF(previous);
	*generator =
		(struct bit_generator){ feed, next_uint64, next_uint32, next_double, next_uint64 };
	Py_RETURN_NONE;
}

static PyObject *tell_position(PyObject *self, PyObject *Py_UNUSED(argument))
{
	PyObject *stream = ((struct feed *)self)->stream;

	return PyLong_FromUnsignedLongLong(stream ? fastrand_rng_tell(source_of(stream)->rng) : 0);
}

static PyMethodDef methods[] = {
	{ "connect", connect_feed, METH_VARARGS, "Feed a stream to a bit generator's capsule." },
	{ "tell", tell_position, METH_NOARGS,
	  "Return how many bytes of a seeded stream are used." },
	{ 0 },
};

static PyType_Slot slots[] = {
	{ Py_tp_doc, "Feed()\n--\n\nHold the bit generator's lock to call a method." },
	{ Py_tp_new, PyType_GenericNew },
	{ Py_tp_dealloc, free_feed },
	{ Py_tp_methods, methods },
	{ 0 },
};

PyType_Spec feed_spec = {
	.name = "libfastrand._native.Feed",
	.basicsize = sizeof(struct feed),
	.flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE,
	.slots = slots,
};
