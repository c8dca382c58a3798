// SPDX-License-Identifier: MIT
/* Doubles and bounded integers. */
#include "native.h"

int fill_doubles(struct source *source, void *out, size_t len, const void *Py_UNUSED(argument))
{
	return fastrand_rng_fill_double(source->rng, out, len / sizeof(double));
}

int fill_picks(struct source *source, void *out, size_t len, const void *bound)
{
	return fastrand_rng_fill_below(source->rng, out, len / sizeof(uint64_t),
				       *(const uint64_t *)bound);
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
