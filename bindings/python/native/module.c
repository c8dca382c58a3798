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
	if (!state->stream_type || !prepare_uuids(state) || !watch_forks())
		return -1;
	return PyModule_AddStringConstant(module, "version", fastrand_version());
}

static int visit_module(PyObject *module, visitproc visit, void *arg)
{
	struct module_state *state = PyModule_GetState(module);

	Py_VISIT(state->stream_type);
	Py_VISIT(state->uuid_type);
	Py_VISIT(state->unknown_safety);
	return 0;
}

static void free_module(void *module)
{
	struct module_state *state = PyModule_GetState(module);

	Py_XDECREF(state->stream_type);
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
	{ "nanoid", make_nanoid, METH_VARARGS, "Return a NanoID of a length and an alphabet." },
	{ 0 },
};

static PyModuleDef_Slot slots[] = {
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
	return PyModuleDef_Init(&definition);
}
