/* SPDX-License-Identifier: MIT */
/* Jansson under its usual names, loaded on first use. One that is not listed fails to link. */
#ifndef CLI_STATUS_JSON_H
#define CLI_STATUS_JSON_H

#include <jansson.h>

#include "cli/lazy.h"

#define JANSSON(function) LAZY("libjansson.so.4", "libjansson4", function)

#define json_array JANSSON(json_array)
#define json_array_append_new JANSSON(json_array_append_new)
#define json_array_get JANSSON(json_array_get)
#define json_array_size JANSSON(json_array_size)
#define json_dumpf JANSSON(json_dumpf)
#define json_false JANSSON(json_false)
#define json_integer JANSSON(json_integer)
#define json_integer_value JANSSON(json_integer_value)
#define json_loads JANSSON(json_loads)
#define json_null JANSSON(json_null)
#define json_number_value JANSSON(json_number_value)
#define json_object JANSSON(json_object)
#define json_object_get JANSSON(json_object_get)
#define json_object_iter JANSSON(json_object_iter)
#define json_object_iter_key JANSSON(json_object_iter_key)
#define json_object_iter_next JANSSON(json_object_iter_next)
#define json_object_iter_value JANSSON(json_object_iter_value)
#define json_object_set_new JANSSON(json_object_set_new)
#define json_pack JANSSON(json_pack)
#define json_string JANSSON(json_string)
#define json_string_value JANSSON(json_string_value)
#define json_true JANSSON(json_true)

#endif
