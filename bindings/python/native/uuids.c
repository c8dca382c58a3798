// SPDX-License-Identifier: MIT
/* UUIDs, as uuid.UUID objects and as text. */
#include "native.h"

static bool find_attribute(PyObject **found, PyObject *owner, const char *name)
{
	*found = PyObject_GetAttrString(owner, name);
	return *found;
}

static bool intern_name(PyObject **interned, const char *name)
{
	*interned = PyUnicode_InternFromString(name);
	return *interned;
}

/* As the threads' generators do, it takes "auto" if FASTRAND_ALGORITHM names no generator. */
static bool open_shared_generator(struct source *source)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;

	options.algorithm = "auto";
	return !fastrand_rng_new(&source->rng, NULL, NULL, 0) ||
	       succeeded(fastrand_rng_new(&source->rng, &options, NULL, 0));
}

bool prepare_uuids(struct module_state *state)
{
	PyObject *uuid = PyImport_ImportModule("uuid"), *safety = NULL;
	bool found = uuid && find_attribute(&state->uuid_type, uuid, "UUID") &&
		     find_attribute(&safety, uuid, "SafeUUID") &&
		     find_attribute(&state->unknown_safety, safety, "unknown") &&
		     find_attribute(&state->from_bytes, (PyObject *)&PyLong_Type, "from_bytes") &&
		     intern_name(&state->int_name, "int") &&
		     intern_name(&state->is_safe_name, "is_safe");

	Py_XDECREF(uuid);
	Py_XDECREF(safety);
	if (found && !PyType_Check(state->uuid_type)) {
		PyErr_SetString(PyExc_TypeError, "uuid.UUID is not a class");
		return false;
	}
	return found && open_shared_generator(&state->version7);
}

static PyObject *make_integer(const struct module_state *state, const uint8_t *bytes)
{
#ifdef Py_LIMITED_API
	PyObject *string = PyBytes_FromStringAndSize((const char *)bytes, FASTRAND_UUID_SIZE);
	PyObject *integer =
		string ? PyObject_CallFunctionObjArgs(state->from_bytes, string, NULL) : NULL;

	Py_XDECREF(string);
	return integer;
#else
	(void)state;
	return PyLong_FromUnsignedNativeBytes(bytes, FASTRAND_UUID_SIZE,
					      Py_ASNATIVEBYTES_BIG_ENDIAN);
#endif
}

/* Sets the two attributes as the constructor does, past the __setattr__ that forbids it. */
static PyObject *wrap_uuid(const struct module_state *state, uint8_t bytes[FASTRAND_UUID_SIZE])
{
	PyObject *integer = make_integer(state, bytes);
	PyObject *uuid = integer ? PyType_GenericAlloc((PyTypeObject *)state->uuid_type, 0) : NULL;

	explicit_bzero(bytes, FASTRAND_UUID_SIZE);
	if (uuid && (PyObject_GenericSetAttr(uuid, state->int_name, integer) ||
		     PyObject_GenericSetAttr(uuid, state->is_safe_name, state->unknown_safety)))
		Py_CLEAR(uuid);
	Py_XDECREF(integer);
	return uuid;
}

int fill_uuids(struct source *source, void *out, size_t len, const void *Py_UNUSED(argument))
{
	return fastrand_rng_fill_uuid4(source->rng, out, len / FASTRAND_UUID_SIZE);
}

/* For one UUID, the call for arrays costs as much again. */
static bool draw_uuid4(PyObject *self, uint8_t bytes[FASTRAND_UUID_SIZE])
{
	struct source *source = source_of(self);

	if (source->rng ? !draw(source, fill_bytes, bytes, FASTRAND_UUID_SIZE, NULL) :
			  !succeeded(fastrand_fill(bytes, FASTRAND_UUID_SIZE)))
		return false;
	bytes[6] = 0x40 | (bytes[6] & 0x0f);
	bytes[8] = 0x80 | (bytes[8] & 0x3f);
	return true;
}

PyObject *make_uuid4(PyObject *self, PyObject *Py_UNUSED(argument))
{
	uint8_t bytes[FASTRAND_UUID_SIZE];

	if (!draw_uuid4(self, bytes))
		return NULL;
	return wrap_uuid(state_of(self), bytes);
}

PyObject *make_uuid4_str(PyObject *self, PyObject *Py_UNUSED(argument))
{
	struct {
		uint8_t bytes[FASTRAND_UUID_SIZE];
		char text[FASTRAND_UUID_TEXT_SIZE];
	} uuid;
	PyObject *string;

	if (!draw_uuid4(self, uuid.bytes))
		return NULL;
	fastrand_uuid_format(uuid.text, uuid.bytes);
	string = PyUnicode_DecodeASCII(uuid.text, sizeof(uuid.text) - 1, NULL);
	explicit_bzero(&uuid, sizeof(uuid));
	return string;
}

PyObject *make_uuid7(PyObject *module, PyObject *Py_UNUSED(argument))
{
	struct module_state *state = state_of(module);
	uint8_t bytes[FASTRAND_UUID_SIZE];

	if (!succeeded(fastrand_rng_fill_uuid7(state->version7.rng, bytes, 1)))
		return NULL;
	return wrap_uuid(state, bytes);
}
