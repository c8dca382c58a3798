// SPDX-License-Identifier: MIT
/*
 * Feed: the functions that numpy draws through. It calls them a word at a time, without the GIL and
 * under the bit generator's own lock, and gives them no way to report a failure.
 *
 * A call of the library for each word would make a normal a third dearer than with PCG64, so a feed
 * keeps a reserve. A word from it counts only if, after it is copied out, the library's witnesses
 * are unchanged and no fork has wiped the reserve.
 */
#include "native.h"

#include <endian.h>
#include <sys/mman.h>

#define RESERVE_BYTES (16384 - 64)

/* The start of numpy's bitgen_t, declared here so that building needs no numpy. */
struct bit_generator {
	void *feed;
	uint64_t (*next_uint64)(void *feed);
	uint32_t (*next_uint32)(void *feed);
	double (*next_double)(void *feed);
	uint64_t (*next_raw)(void *feed);
};

/* A mapping of its own. Unless the stream is seeded, a child finds it all zeros. */
struct reserve {
	uint8_t bytes[RESERVE_BYTES];
	volatile bool is_filled;
};

struct feed {
	PyObject base;
	/* The unused bytes run from here to the end. Those before are wiped. */
	uint8_t *next;
	struct reserve *reserve;
	struct fastrand_witnesses witnesses;
	bool may_keep_bytes;
	PyObject *stream;
};

static uint8_t *end_of_reserve(const struct feed *feed)
{
	return feed->reserve->bytes + RESERVE_BYTES;
}

static void drop_reserve(struct feed *feed)
{
	explicit_bzero(feed->next, end_of_reserve(feed) - feed->next);
	feed->next = end_of_reserve(feed);
}

static inline bool take_reserved(struct feed *feed, void *out, size_t len)
{
	const struct fastrand_witnesses *witnesses = &feed->witnesses;
	uint8_t *next = feed->next;

	if (next + len > end_of_reserve(feed))
		return false;
	feed->next = next + len;
	memcpy(out, next, len);
	memset(next, 0, len);
	atomic_thread_fence(memory_order_acquire);
	return feed->reserve->is_filled && *witnesses->words[0] == witnesses->values[0] &&
	       *witnesses->words[1] == witnesses->values[1];
}

/* False if no bytes may be kept. A seeded stream loses none: what is left moves to the front. */
static bool refill_reserve(struct feed *feed)
{
	struct source *source = source_of(feed->stream);
	size_t kept = source->is_seeded ? end_of_reserve(feed) - feed->next : 0;
	uint8_t *bytes = feed->reserve->bytes;

	if (!feed->may_keep_bytes)
		return false;
	feed->witnesses.size = sizeof(feed->witnesses);
	if (fastrand_rng_get_witnesses(source->rng, &feed->witnesses)) {
		drop_reserve(feed);
		return false;
	}
	memmove(bytes, feed->next, kept);
	feed->reserve->is_filled = true;
	fastrand_rng_bytes(source->rng, bytes + kept, RESERVE_BYTES - kept);
	count_drawn(source, RESERVE_BYTES - kept, 0);
	feed->next = bytes;
	return true;
}

static __attribute__((noinline)) uint64_t take_word_slowly(struct feed *feed, size_t len)
{
	struct source *source = source_of(feed->stream);
	uint64_t word = 0;

	if (!refill_reserve(feed) || !take_reserved(feed, &word, len)) {
		fastrand_rng_bytes(source->rng, &word, len);
		count_drawn(source, len, 0);
	}
	return le64toh(word);
}

static uint64_t next_uint64(void *feed)
{
	uint64_t word;

	if (__builtin_expect(take_reserved(feed, &word, sizeof(word)), true))
		return le64toh(word);
	return take_word_slowly(feed, sizeof(word));
}

static uint32_t next_uint32(void *feed)
{
	uint32_t word;

	if (__builtin_expect(take_reserved(feed, &word, sizeof(word)), true))
		return le32toh(word);
	return (uint32_t)take_word_slowly(feed, sizeof(word));
}

static double next_double(void *feed)
{
	return (double)(next_uint64(feed) >> 11) * 0x1p-53;
}

static PyObject *new_feed(PyTypeObject *type, PyObject *Py_UNUSED(args),
			  PyObject *Py_UNUSED(keywords))
{
	struct reserve *reserve = mmap(NULL, sizeof(*reserve), PROT_READ | PROT_WRITE,
				       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct feed *feed;

	if (reserve == MAP_FAILED)
		return PyErr_NoMemory();
	madvise(reserve, sizeof(*reserve), MADV_DONTDUMP);
	feed = (struct feed *)PyType_GenericAlloc(type, 0);
	if (!feed) {
		munmap(reserve, sizeof(*reserve));
		return NULL;
	}
	feed->reserve = reserve;
	feed->next = end_of_reserve(feed);
	return &feed->base;
}

static void free_feed(PyObject *self)
{
	PyObject *type = (PyObject *)Py_TYPE(self);
	struct feed *feed = (struct feed *)self;

	drop_reserve(feed);
	munmap(feed->reserve, sizeof(*feed->reserve));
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
	int on_fork;

	if (!PyArg_ParseTuple(args, "O!O", state_of(self)->stream_type, &stream, &capsule))
		return NULL;
	generator = PyCapsule_GetPointer(capsule, "BitGenerator");
	/* Asking for the status seeds the generator, while a failure can still be an exception. */
	if (!generator || !succeeded(fastrand_rng_get_status(source_of(stream)->rng, &status)))
		return NULL;
	drop_reserve(feed);
	on_fork = source_of(stream)->is_seeded ? MADV_KEEPONFORK : MADV_WIPEONFORK;
	feed->may_keep_bytes = !madvise(feed->reserve, sizeof(*feed->reserve), on_fork);
	feed->stream = Py_NewRef(stream);
	Py_XDECREF(previous);
	*generator =
		(struct bit_generator){ feed, next_uint64, next_uint32, next_double, next_uint64 };
	Py_RETURN_NONE;
}

static PyObject *tell_position(PyObject *self, PyObject *Py_UNUSED(argument))
{
	const struct feed *feed = (struct feed *)self;

	if (!feed->stream || !source_of(feed->stream)->is_seeded)
		return PyLong_FromLong(0);
	return PyLong_FromUnsignedLongLong(source_of(feed->stream)->position -
					   (end_of_reserve(feed) - feed->next));
}

static PyMethodDef methods[] = {
	{ "connect", connect_feed, METH_VARARGS, "Feed a stream to a bit generator's capsule." },
	{ "tell", tell_position, METH_NOARGS,
	  "Return how many bytes of a seeded stream are used." },
	{ 0 },
};

static PyType_Slot slots[] = {
	{ Py_tp_doc, "Feed()\n--\n\nHold the bit generator's lock to call a method." },
	{ Py_tp_new, new_feed },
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
