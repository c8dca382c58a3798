// SPDX-License-Identifier: MIT
#include "dropin/preload/objects.h"

#include <string.h>

/* The loader gives addresses as integers. NOLINTBEGIN(performance-no-int-to-ptr) */

struct search {
	const void *address;
	const char *name;
	bool is_past_address;
	struct object *object;
	void *function;
};

/* Fills in @object, and returns whether it holds @address. */
static bool describe(const struct dl_phdr_info *info, struct object *object, const void *address)
{
	bool holds_address = false;

	*object = (struct object){ info->dlpi_name ?: "", info->dlpi_addr, NULL };
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uintptr_t start = object->base + segment->p_vaddr;

		if (segment->p_type == PT_DYNAMIC)
			object->dynamic = (const void *)start;
		if (segment->p_type == PT_LOAD)
			holds_address |= (uintptr_t)address - start < segment->p_memsz;
	}
	return holds_address;
}

/* Some loaders relocate these entries in place, and some leave them as offsets. */
static const void *find_table(const struct object *object, long tag)
{
	for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag; entry++) {
		uintptr_t place = entry->d_un.d_ptr;

		if (entry->d_tag == tag)
			return (const void *)(place < object->base ? object->base + place : place);
	}
	return NULL;
}

static void *function_at(const struct object *object, size_t index, const char *name)
{
	const ElfW(Sym) *symbol = (const ElfW(Sym) *)find_table(object, DT_SYMTAB) + index;
	const char *names = find_table(object, DT_STRTAB);

	if (symbol->st_shndx == SHN_UNDEF || ELF32_ST_TYPE(symbol->st_info) != STT_FUNC ||
	    strcmp(names + symbol->st_name, name) != 0)
		return NULL;
	return (void *)(object->base + symbol->st_value);
}

/* NOLINTEND(performance-no-int-to-ptr) */

/* The table has a header, a Bloom filter, each bucket's first symbol, and each symbol's hash. */
static void *find_by_gnu_hash(const struct object *object, const uint32_t *table, const char *name)
{
	uint32_t bucket_count = table[0], first_hashed = table[1], hash = 5381, index;
	const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof(*table));
	const uint32_t *hashes = buckets + bucket_count;

	for (const char *letter = name; *letter; letter++)
		hash = hash * 33 + (unsigned char)*letter;
	for (index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
		uint32_t entry = hashes[index - first_hashed];
		void *function = entry >> 1 == hash >> 1 ? function_at(object, index, name) : NULL;

		/* The low bit marks a bucket's last symbol. */
		if (function || entry & 1)
			return function;
	}
	return NULL;
}

void *find_function(const struct object *object, const char *name)
{
	const uint32_t *gnu_table = find_table(object, DT_GNU_HASH);
	const Elf_Symndx *old_table = find_table(object, DT_HASH);
	void *function = NULL;

	if (gnu_table)
		return find_by_gnu_hash(object, gnu_table, name);
	/* Its second word is the number of symbols. */
	for (size_t i = 0; old_table && i < old_table[1] && !function; i++)
		function = function_at(object, i, name);
	return function;
}

static int match_address(struct dl_phdr_info *info, size_t size, void *context)
{
	struct search *search = context;

	(void)size;
	return describe(info, search->object, search->address);
}

bool find_object(const void *address, struct object *object)
{
	struct search search = { .address = address, .object = object };

	return dl_iterate_phdr(match_address, &search);
}

static int match_later_function(struct dl_phdr_info *info, size_t size, void *context)
{
	struct search *search = context;

	(void)size;
	if (describe(info, search->object, search->address))
		search->is_past_address = true;
	else if (search->is_past_address)
		search->function = find_function(search->object, search->name);
	return search->function != NULL;
}

void *find_next_function(const char *name, struct object *object)
{
	struct search search = { .address = (void *)describe, .name = name, .object = object };

	dl_iterate_phdr(match_later_function, &search);
	return search.function;
}

static int match_name(struct dl_phdr_info *info, size_t size, void *text)
{
	const char *path = info->dlpi_name ?: "";

	(void)size;
	return strstr(strrchr(path, '/') ?: path, text) != NULL;
}

bool any_object_is_named(const char *text)
{
	return dl_iterate_phdr(match_name, (void *)text);
}
