// SPDX-License-Identifier: MIT
#include "dropin/provider/core.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#define ANY_REASON 1

const OSSL_DISPATCH *find_core_function(const struct provider *provider, int id)
{
	const OSSL_DISPATCH *entry = provider->core;

	while (entry->function_id && entry->function_id != id)
		entry++;
	return entry;
}

static void set_error(const struct provider *provider, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	CORE(provider, core_vset_error, CORE_VSET_ERROR)
	(provider->handle, ANY_REASON, format, arguments);
	va_end(arguments);
}

int raise_error(const struct provider *provider, const char *reason)
{
	CORE(provider, core_new_error, CORE_NEW_ERROR)(provider->handle);
	set_error(provider, "%s", reason);
	return 0;
}

static const char *explain(int error)
{
	switch (error) {
	case -ERANGE:
		return "the generator is weaker than the strength asked for";
	case -ENOSYS:
	case -EPERM:
		return "the getrandom system call is missing or refused";
	case -ETIME:
		return "the clock cannot be read";
	case -EBADMSG:
		return "a cipher failed its self-test";
	default:
		return "a buffer is missing, or an input is over 1 GiB";
	}
}

int outcome(const struct provider *provider, int error)
{
	return !error || raise_error(provider, explain(error));
}

bool set_number(OSSL_PARAM *param, uint64_t number)
{
	uint32_t narrow = (uint32_t)number;

	if (param->data_type != OSSL_PARAM_INTEGER &&
	    param->data_type != OSSL_PARAM_UNSIGNED_INTEGER)
		return false;
	if (!param->data || param->data_size == sizeof(number))
		param->return_size = sizeof(number);
	else if (param->data_size == sizeof(narrow))
		param->return_size = sizeof(narrow);
	else
		return false;
	if (param->data && param->return_size == sizeof(number))
		memcpy(param->data, &number, sizeof(number));
	else if (param->data)
		memcpy(param->data, &narrow, sizeof(narrow));
	return true;
}

bool set_text(OSSL_PARAM *param, const char *text)
{
	if (param->data_type != OSSL_PARAM_UTF8_PTR)
		return false;
	param->return_size = strlen(text);
	if (param->data)
		*(const char **)param->data = text;
	return true;
}
