/* SPDX-License-Identifier: MIT */
/*
 * The extension libfastrand._native. It keeps no random bytes of its own, so it has the
 * library's safety across threads, forks and clones.
 *
 * Each call that draws is both a function of the module and a method of Stream. The function draws
 * from the thread's generator, and the method from the stream's instance.
 */
#ifndef NATIVE_H
#define NATIVE_H

#include <pyconfig.h>

/* The stable ABI of Python 3.11, the first with buffers. A free-threaded Python has none. */
#ifndef Py_GIL_DISABLED
#define Py_LIMITED_API 0x030b0000
#endif
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <fastrand.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* Where output comes from. With every field zero, that is the thread's generator. */
struct source {
	struct fastrand_rng *rng;
	bool is_seeded;
	/* Of a seeded one: 0, or the number of the process in which a call is using it. */
	atomic_ulong holder;
};

struct stream {
	PyObject base;
	struct source source;
};

/* Each interpreter has its own. */
struct module_state {
	PyObject *stream_type;
	/* Where a program may set DEFAULT_ENTROPY, as in `secrets`. */
	PyObject *package, *default_entropy_name;
	/* What it takes to make a uuid.UUID without running its constructor. */
	PyObject *uuid_type, *int_name, *is_safe_name, *unknown_safety, *from_bytes;
	/* Shared by all threads, since only the UUIDs of one generator rise strictly. */
	struct source version7;
};

static inline struct module_state *state_of(PyObject *self)
{
	return PyModule_CheckExact(self) ? PyModule_GetState(self) :
					   PyType_GetModuleState(Py_TYPE(self));
}

/* source.c. Each that returns a bool has set an exception if it returns false. */

/* Writes @len bytes and returns 0 or a negative errno. It may run without the GIL. */
typedef int filler(struct source *source, void *out, size_t len, const void *argument);

bool watch_forks(void);
bool succeeded(int err);
bool lock_source(struct source *source);
void unlock_source(struct source *source);
bool draw(struct source *source, filler *fill, void *out, size_t len, const void *argument);
filler fill_bytes;

static inline struct source *source_of(PyObject *self)
{
	static struct source threads_generator;

	return PyModule_CheckExact(self) ? &threads_generator : &((struct stream *)self)->source;
}

/* stream.c */
extern PyType_Spec stream_spec;

/* tokens.c */
typedef PyObject *keyword_call(PyObject *self, PyObject *const *args, Py_ssize_t count,
			       PyObject *names);
typedef PyObject *plain_call(PyObject *self, PyObject *argument);
keyword_call token_bytes, token_hex, token_urlsafe;
bool prepare_tokens(PyObject *module);
plain_call make_alphabet, make_nanoid;

/* uuids.c */
bool prepare_uuids(struct module_state *state);
filler fill_uuids;
plain_call make_uuid4, make_uuid4_str, make_uuid7;

/* numbers.c */
bool parse_bound(PyObject *number, uint64_t *bound);
filler fill_doubles, fill_picks;
plain_call draw_double, draw_below;

/* buffers.c */
plain_call fill_buffer, fill_buffer_below, fill_buffer_double, fill_buffer_uuid4;

/* feed.c */
extern PyType_Spec feed_spec;

/* clang-format off */
#define TOKEN_CALL(name, summary)                                                   \
	{ #name, (PyCFunction)(void (*)(void))(name), METH_FASTCALL | METH_KEYWORDS, \
	  #name "($self, /, nbytes=None)\n--\n\n" summary }

/* The entries that the module's table and Stream's have in common. */
#define DRAWING_CALLS                                                                              \
	TOKEN_CALL(token_bytes, "Return nbytes random bytes, or 32."),                             \
	TOKEN_CALL(token_hex, "Return nbytes random bytes, or 32, in hexadecimal."),               \
	TOKEN_CALL(token_urlsafe, "Return nbytes random bytes, or 32, in URL-safe Base64."),       \
	{ "nanoid", make_nanoid, METH_VARARGS, "Return a NanoID of a length and an alphabet." }, \
	{ "uuid4", make_uuid4, METH_NOARGS, "uuid4($self, /)\n--\n\nReturn a random uuid.UUID." }, \
	{ "uuid4_str", make_uuid4_str, METH_NOARGS,                                                \
	  "uuid4_str($self, /)\n--\n\nReturn str(uuid4()), without making the object." },          \
	{ "fill", fill_buffer, METH_O,                                                             \
	  "fill($self, buffer, /)\n--\n\nFill a writable buffer with random bytes." },             \
	{ "fill_below", fill_buffer_below, METH_VARARGS,                                           \
	  "fill_below($self, buffer, bound, /)\n--\n\n"                                            \
	  "Fill a buffer of 64-bit integers with numbers from 0 to bound - 1." },                  \
	{ "fill_double", fill_buffer_double, METH_O,                                               \
	  "fill_double($self, buffer, /)\n--\n\nFill a buffer of doubles from [0, 1)." },          \
	{ "fill_uuid4", fill_buffer_uuid4, METH_O,                                                 \
	  "fill_uuid4($self, buffer, /)\n--\n\nFill a buffer with UUIDs of 16 bytes each." }
/* clang-format on */

#endif
