// SPDX-License-Identifier: MIT
/* The module's table and its life. */
#include "native.h"

static PyObject *add_type(PyObject *module, PyType_Spec *spec)
{
	PyObject *type = PyType_FromModuleAndSpec(module, spec, NULL);

	if (type && PyModule_AddType(module, (PyTypeObject *)type))
		Py_CLEAR(type);
	return type;
}

static int start_module(PyObject *module)
{
	struct module_state *state = PyModule_GetState(module);
	PyObject *feed_type = add_type(module, &feed_spec);

	if (!feed_type)
		return -1;
	Py_DECREF(feed_type);
	state->stream_type = add_type(module, &stream_spec);
	if (!state->stream_type || !prepare_tokens(module) || !prepare_uuids(state) ||
	    !watch_forks())
		return -1;
	return PyModule_AddStringConstant(module, "version", fastrand_version());
}

static int visit_module(PyObject *module, visitproc visit, void *arg)
{
	struct module_state *state = PyModule_GetState(module);

	Py_VISIT(state->stream_type);
	Py_VISIT(state->package);
	Py_VISIT(state->uuid_type);
	Py_VISIT(state->unknown_safety);
	return 0;
}

static void free_module(void *module)
{
	struct module_state *state = PyModule_GetState(module);

	Py_XDECREF(state->stream_type);
	Py_XDECREF(state->package);
	Py_XDECREF(state->default_entropy_name);
	Py_XDECREF(state->uuid_type);
	Py_XDECREF(state->int_name);
	Py_XDECREF(state->is_safe_name);
	Py_XDECREF(state->unknown_safety);
	Py_XDECREF(state->from_bytes);
	fastrand_rng_free(state->version7.rng);
}

static PyMethodDef functions[] = {
	DRAWING_CALLS,
	{ "uuid7", make_uuid7, METH_NOARGS,
	  "uuid7($self, /)\n--\n\nReturn a time-ordered uuid.UUID, greater than any before it." },
	{ "alphabet", make_alphabet, METH_VARARGS,
	  "Check an alphabet, and prepare it for nanoid." },
	{ 0 },
};

/* Python 3.12's Py_mod_multiple_interpreters, with Py_MOD_PER_INTERPRETER_GIL_SUPPORTED. */
#define OWN_GIL_SLOT         \
	{                    \
		3, (void *)2 \
	}

static PyModuleDef_Slot slots[] = {
	OWN_GIL_SLOT,
	{ Py_mod_exec, start_module },
#ifdef Py_GIL_DISABLED
	{ Py_mod_gil, Py_MOD_GIL_NOT_USED },
#endif
	{ 0 },
};

static PyModuleDef definition = {
	.m_base = PyModuleDef_HEAD_INIT,
	.m_name = "libfastrand._native",
	.m_size = sizeof(struct module_state),
	.m_methods = functions,
	.m_slots = slots,
	.m_traverse = visit_module,
	.m_free = free_module,
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
	/* 3.11 would refuse that slot. */
	if (Py_Version < 0x030c0000)
		definition.m_slots = slots + 1;
	return PyModuleDef_Init(&definition);
}
