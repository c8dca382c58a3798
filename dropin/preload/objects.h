/* SPDX-License-Identifier: MIT */
/*
 * The program and its libraries, as they are loaded. dlsym() would not do: it also searches an
 * object's dependencies, may call malloc, replaces dlerror()'s text, and waits for any dlopen().
 */
#ifndef PRELOAD_OBJECTS_H
#define PRELOAD_OBJECTS_H

#include <link.h>
#include <stdbool.h>

struct object {
	const char *path;
	ElfW(Addr) base;
	const ElfW(Dyn) * dynamic;
};

/* Finds the object that holds @address. */
bool find_object(const void *address, struct object *object);
/* The function that @object itself exports, or NULL. */
void *find_function(const struct object *object, const char *name);
/* The first such function after this library's, and its @object; or NULL. */
void *find_next_function(const char *name, struct object *object);
/* Whether any object has @text in its file's name. */
bool any_object_is_named(const char *text);

#endif
