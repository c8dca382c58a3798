// SPDX-License-Identifier: MIT
/* The tokens of the secrets module, and NanoIDs. */
#include "native.h"

#define ALPHABET_CAPSULE "libfastrand.alphabet"

/* Each within one cache line, so the cache does not show which characters a secret holds. */
static _Alignas(16) const char hex_digits[] = "0123456789abcdef";
static _Alignas(64) const
	char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/* Room for a secret while it is spelled out. The usual sizes need no allocation. */
struct draft {
	char *text;
	size_t size;
	char nearby[256];
};

static bool begin_draft(struct draft *draft, size_t size)
{
	draft->size = size;
	draft->text = size <= sizeof(draft->nearby) ? draft->nearby : PyMem_Malloc(size);
	if (!draft->text)
		PyErr_NoMemory();
	return draft->text;
}

/* Returns the first @len bytes as a string, or NULL if @len is negative. */
static PyObject *finish_draft(struct draft *draft, Py_ssize_t len)
{
	PyObject *string = len < 0 ? NULL : PyUnicode_FromStringAndSize(draft->text, len);

	explicit_bzero(draft->text, draft->size);
	if (draft->text != draft->nearby)
		PyMem_Free(draft->text);
	return string;
}

/* Returns -1 after setting an exception. */
static Py_ssize_t parse_length(PyObject *number, const char *name)
{
	Py_ssize_t len = PyNumber_AsSsize_t(number, PyExc_OverflowError);

	if (len >= 0)
		return len;
	if (!PyErr_Occurred())
		PyErr_Format(PyExc_ValueError, "%s must not be negative", name);
	return -1;
}

bool prepare_tokens(PyObject *module)
{
	struct module_state *state = PyModule_GetState(module);
	PyObject *name = PyObject_GetAttrString(module, "__package__");

	state->package = name ? PyImport_Import(name) : NULL;
	Py_XDECREF(name);
	if (state->package)
		state->default_entropy_name = PyUnicode_InternFromString("DEFAULT_ENTROPY");
	return state->default_entropy_name;
}

static Py_ssize_t default_nbytes(const struct module_state *state)
{
	PyObject *number = PyObject_GetAttr(state->package, state->default_entropy_name);
	Py_ssize_t len = number ? parse_length(number, "DEFAULT_ENTROPY") : -1;

	Py_XDECREF(number);
	return len;
}

/* The stable ABI's parser wants a tuple, which costs as much to make as the token does. */
static Py_ssize_t parse_nbytes(PyObject *self, PyObject *const *args, Py_ssize_t count,
			       PyObject *names)
{
	Py_ssize_t named = names ? PyTuple_Size(names) : 0;

	if (count + named > 1 ||
	    (named && PyUnicode_CompareWithASCIIString(PyTuple_GetItem(names, 0), "nbytes"))) {
		PyErr_SetString(PyExc_TypeError, "the only argument is nbytes");
		return -1;
	}
	if (!(count + named) || args[0] == Py_None)
		return default_nbytes(state_of(self));
	return parse_length(args[0], "nbytes");
}

PyObject *token_bytes(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names)
{
	Py_ssize_t len = parse_nbytes(self, args, count, names);
	PyObject *token = len < 0 ? NULL : PyBytes_FromStringAndSize(NULL, len);

	if (token && !draw(source_of(self), fill_bytes, PyBytes_AsString(token), len, NULL))
		Py_CLEAR(token);
	return token;
}

/* In both encodings the bytes lie at the end of the draft, and the text never overtakes them. */

PyObject *token_hex(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names)
{
	Py_ssize_t len = parse_nbytes(self, args, count, names);
	struct draft draft;
	char *text;

	if (len < 0 || !begin_draft(&draft, 2 * (size_t)len))
		return NULL;
	text = draft.text;
	if (!draw(source_of(self), fill_bytes, text + len, len, NULL))
		return finish_draft(&draft, -1);
	for (Py_ssize_t i = 0; i < len; i++) {
		uint8_t byte = text[len + i];

		text[2 * i] = hex_digits[byte >> 4];
		text[2 * i + 1] = hex_digits[byte & 15];
	}
	return finish_draft(&draft, 2 * len);
}

PyObject *token_urlsafe(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names)
{
	Py_ssize_t len = parse_nbytes(self, args, count, names);
	size_t groups = ((size_t)len + 2) / 3;
	struct draft draft;
	uint8_t *bytes;
	char *text;

	if (len < 0 || !begin_draft(&draft, 4 * groups))
		return NULL;
	text = draft.text;
	bytes = (uint8_t *)text + groups;
	/* Zeros complete the last group. */
	if (groups)
		bytes[3 * groups - 2] = bytes[3 * groups - 1] = 0;
	if (!draw(source_of(self), fill_bytes, bytes, len, NULL))
		return finish_draft(&draft, -1);
	for (size_t i = 0; i < groups; i++, bytes += 3, text += 4) {
		uint32_t group = bytes[0] << 16 | bytes[1] << 8 | bytes[2];

		text[0] = base64_digits[group >> 18];
		text[1] = base64_digits[group >> 12 & 63];
		text[2] = base64_digits[group >> 6 & 63];
		text[3] = base64_digits[group & 63];
	}
	return finish_draft(&draft, len + (Py_ssize_t)groups);
}

static void free_alphabet(PyObject *capsule)
{
	fastrand_alphabet_free(PyCapsule_GetPointer(capsule, ALPHABET_CAPSULE));
}

PyObject *make_alphabet(PyObject *Py_UNUSED(module), PyObject *args)
{
	struct fastrand_alphabet *alphabet;
	char message[FASTRAND_ERROR_SIZE];
	const char *characters;
	PyObject *capsule;
	int err;

	if (!PyArg_ParseTuple(args, "s:alphabet", &characters))
		return NULL;
	err = fastrand_alphabet_new(&alphabet, characters, message, sizeof(message));
	if (err)
		return PyErr_Format(err == -ENOMEM ? PyExc_MemoryError : PyExc_ValueError, "%s",
				    message);
	capsule = PyCapsule_New(alphabet, ALPHABET_CAPSULE, free_alphabet);
	if (!capsule)
		fastrand_alphabet_free(alphabet);
	return capsule;
}

PyObject *make_nanoid(PyObject *self, PyObject *args)
{
	const struct fastrand_alphabet *alphabet = NULL;
	struct source *source = source_of(self);
	PyObject *number, *capsule;
	Py_ssize_t length, written;
	struct draft draft;

	if (!PyArg_UnpackTuple(args, "nanoid", 2, 2, &number, &capsule))
		return NULL;
	if (capsule != Py_None) {
		alphabet = PyCapsule_GetPointer(capsule, ALPHABET_CAPSULE);
		if (!alphabet)
			return NULL;
	}
	length = parse_length(number, "length");
	if (length < 0 || !begin_draft(&draft, fastrand_nanoid_size(length)))
		return NULL;
	if (!lock_source(source))
		return finish_draft(&draft, -1);
	written = fastrand_rng_nanoid(source->rng, draft.text, draft.size, alphabet, length);
	unlock_source(source);
	return finish_draft(&draft, succeeded((int)Py_MIN(written, 0)) ? written : -1);
}
