/* SPDX-License-Identifier: MIT */
/*
 * The part of Node-API that the addon uses. Its ABI is stable, and declaring it here lets the addon
 * build where Node's headers are not installed.
 *
 * A function returns 0 for success.
 */
#ifndef FASTRAND_NAPI_H
#define FASTRAND_NAPI_H

#include <stddef.h>
#include <stdint.h>

typedef struct napi_env__ *napi_env;
typedef struct napi_value__ *napi_value;
typedef struct napi_callback_info__ *napi_callback_info;
typedef napi_value (*napi_callback)(napi_env, napi_callback_info);
typedef void (*napi_finalize)(napi_env, void *data, void *hint);

unsigned int napi_create_function(napi_env, const char *name, size_t len, napi_callback, void *data,
				  napi_value *);
unsigned int napi_get_cb_info(napi_env, napi_callback_info, size_t *count, napi_value *arguments,
			      napi_value *receiver, void **data);
unsigned int napi_throw_error(napi_env, const char *code, const char *message);
unsigned int napi_throw_type_error(napi_env, const char *code, const char *message);

unsigned int napi_get_buffer_info(napi_env, napi_value view, void **bytes, size_t *len);
unsigned int napi_get_value_double(napi_env, napi_value, double *);
unsigned int napi_get_value_uint32(napi_env, napi_value, uint32_t *);

unsigned int napi_create_double(napi_env, double, napi_value *);
unsigned int napi_create_external(napi_env, void *, napi_finalize, void *hint, napi_value *);
unsigned int napi_create_object(napi_env, napi_value *);
unsigned int napi_create_string_latin1(napi_env, const char *, size_t len, napi_value *);
unsigned int napi_set_named_property(napi_env, napi_value object, const char *name, napi_value);

/* Node calls this in each thread that loads the addon. */
__attribute__((__visibility__("default"))) napi_value napi_register_module_v1(napi_env,
									      napi_value exports);

#endif
