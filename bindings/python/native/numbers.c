// SPDX-License-Identifier: MIT
/* Doubles and bounded integers. */
#include "native.h"

#include <endian.h>

int fill_doubles(struct source *source, void *out, size_t len, const void *Py_UNUSED(argument))
{
	return count_drawn(source, len,
			   fastrand_rng_fill_double(source->rng, out, len / sizeof(double)));
}

/* The top half of a 128-bit product, which a 32-bit compiler has no type for. */
static uint64_t multiply_high(uint64_t a, uint64_t b)
{
	uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
	uint64_t cross = (a >> 32) * b_low + (a_low * b_low >> 32);

	return (a >> 32) * (b >> 32) + (cross >> 32) +
	       ((a_low * (b >> 32) + (uint32_t)cross) >> 32);
}

/*
 * The library does not say how many words a pick rejected, and a seeded source must count them. So
 * this picks as libfastrand(3) specifies, and never draws a word that single picks would not.
 */
static int pick_counting(struct source *source, uint64_t *out, size_t count, uint64_t bound)
{
	const uint64_t rejected = -bound % bound;

	for (size_t kept = 0; kept < count;) {
		int err = fill_bytes(source, out + kept, (count - kept) * sizeof(*out), NULL);

		if (err)
			return err;
		for (size_t i = kept; i < count; i++) {
			uint64_t word = le64toh(out[i]);

			out[kept] = multiply_high(word, bound);
			kept += word * bound >= rejected;
		}
	}
	return 0;
}

int fill_picks(struct source *source, void *out, size_t len, const void *argument)
{
	const uint64_t bound = *(const uint64_t *)argument;
	size_t count = len / sizeof(bound);

	return source->is_seeded ? pick_counting(source, out, count, bound) :
				   fastrand_rng_fill_below(source->rng, out, count, bound);
}

bool parse_bound(PyObject *number, uint64_t *bound)
{
	PyObject *integer = PyNumber_Index(number);

	if (!integer)
		return false;
	*bound = PyLong_AsUnsignedLongLong(integer);
	Py_DECREF(integer);
	if (*bound && !(*bound == UINT64_MAX && PyErr_Occurred()))
		return true;
	PyErr_SetString(PyExc_ValueError, "bound must be from 1 to 2**64 - 1");
	return false;
}

PyObject *draw_double(PyObject *self, PyObject *Py_UNUSED(argument))
{
	double value;

	if (!draw(source_of(self), fill_doubles, &value, sizeof(value), NULL))
		return NULL;
	return PyFloat_FromDouble(value);
}

PyObject *draw_below(PyObject *self, PyObject *number)
{
	uint64_t bound, value;

	if (!parse_bound(number, &bound) ||
	    !draw(source_of(self), fill_picks, &value, sizeof(value), &bound))
		return NULL;
	return PyLong_FromUnsignedLongLong(value);
}
