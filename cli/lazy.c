// SPDX-License-Identifier: MIT
#include "cli/lazy.h"

#include <dlfcn.h>

#include "cli/message.h"

void *lazy_symbol(const char *soname, const char *package, const char *symbol)
{
	void *library = dlopen(soname, RTLD_NOW);
	void *address = library ? dlsym(library, symbol) : NULL;

	if (!address)
		fail("%s; install it (on Debian: sudo apt install %s)", dlerror(), package);
	return address;
}
