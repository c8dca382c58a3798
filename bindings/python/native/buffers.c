// SPDX-License-Identifier: MIT
/* Filling the caller's buffer, of any shape, in the order of its indices. */
#include "native.h"

/* Returns whether the buffer suits a call, and sets an exception if not. */
typedef bool buffer_check(const Py_buffer *view, const void *argument);

static const char *format_of(const Py_buffer *view)
{
	return view->format ? view->format : "B";
}

/* Random bytes in place of a reference would crash the interpreter. */
static bool holds_no_objects(const Py_buffer *view, const void *Py_UNUSED(argument))
{
	bool in_field_name = false;

	for (const char *code = format_of(view); *code; code++) {
		in_field_name ^= *code == ':';
		if (*code == 'O' && !in_field_name) {
			PyErr_SetString(PyExc_TypeError, "the buffer holds Python objects");
			return false;
		}
	}
	return true;
}

/* Whether the items are 8 bytes in the machine's order, with one of these codes of struct. */
static bool has_items(const Py_buffer *view, const char *codes)
{
	const char *format = format_of(view);

	format += strspn(format, PY_LITTLE_ENDIAN ? "@=<" : "@=>!");
	return view->itemsize == 8 && strlen(format) == 1 && strchr(codes, *format);
}

static bool refuse_items(const Py_buffer *view, const char *wanted)
{
	PyErr_Format(PyExc_TypeError, "the buffer must hold %s, but its format is '%s'", wanted,
		     format_of(view));
	return false;
}

static bool holds_doubles(const Py_buffer *view, const void *Py_UNUSED(argument))
{
	return has_items(view, "d") || refuse_items(view, "doubles");
}

static bool holds_picks(const Py_buffer *view, const void *bound)
{
	if (has_items(view, "lqn") && *(const uint64_t *)bound - 1 > INT64_MAX) {
		PyErr_SetString(PyExc_ValueError,
				"bound must be at most 2**63 for signed integers");
		return false;
	}
	return has_items(view, "lqnLQN") || refuse_items(view, "64-bit integers");
}

static bool holds_uuids(const Py_buffer *view, const void *argument)
{
	if (view->len % FASTRAND_UUID_SIZE) {
		PyErr_Format(PyExc_ValueError, "the buffer's %zd bytes are not a multiple of 16",
			     view->len);
		return false;
	}
	return holds_no_objects(view, argument);
}

static bool fill_through_copy(struct source *source, Py_buffer *view, filler *fill,
			      const void *argument)
{
	void *copy = PyMem_Malloc(view->len);
	bool filled;

	if (!copy) {
		PyErr_NoMemory();
		return false;
	}
	filled = draw(source, fill, copy, view->len, argument) &&
		 !PyBuffer_FromContiguous(view, copy, view->len, 'C');
	explicit_bzero(copy, view->len);
	PyMem_Free(copy);
	return filled;
}

static PyObject *fill_checked(PyObject *self, PyObject *buffer, buffer_check *suits, filler *fill,
			      const void *argument)
{
	const size_t alignment = fill == fill_picks || fill == fill_doubles ? 8 : 1;
	Py_buffer view;
	bool filled;

	if (PyObject_GetBuffer(buffer, &view, PyBUF_FULL))
		return NULL;
	if (!suits(&view, argument))
		filled = false;
	else if (PyBuffer_IsContiguous(&view, 'C') && (uintptr_t)view.buf % alignment == 0)
		filled = draw(source_of(self), fill, view.buf, view.len, argument);
	else
		filled = fill_through_copy(source_of(self), &view, fill, argument);
	PyBuffer_Release(&view);
	return filled ? Py_NewRef(Py_None) : NULL;
}

PyObject *fill_buffer(PyObject *self, PyObject *buffer)
{
	return fill_checked(self, buffer, holds_no_objects, fill_bytes, NULL);
}

PyObject *fill_buffer_double(PyObject *self, PyObject *buffer)
{
	return fill_checked(self, buffer, holds_doubles, fill_doubles, NULL);
}

PyObject *fill_buffer_uuid4(PyObject *self, PyObject *buffer)
{
	return fill_checked(self, buffer, holds_uuids, fill_uuids, NULL);
}

PyObject *fill_buffer_below(PyObject *self, PyObject *args)
{
	PyObject *buffer, *number;
	uint64_t bound;

	if (!PyArg_UnpackTuple(args, "fill_below", 2, 2, &buffer, &number) ||
	    !parse_bound(number, &bound))
		return NULL;
	return fill_checked(self, buffer, holds_picks, fill_picks, &bound);
}
