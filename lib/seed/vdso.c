// SPDX-License-Identifier: MIT
/*
 * The vDSO's getrandom is ABI, but the place of the kernel's generation is not. So a known place is
 * believed only while it equals the copy that a real call has just left in its state.
 */
#include "vdso.h"

#include <elf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STATE_ROOM 256
#define COPY_OFFSET 128
#define ADVISE_COLD 20 /* MADV_COLD, which older headers lack */
#ifndef SYS_newfstatat
#define SYS_newfstatat SYS_fstatat64
#endif

/* So many pages below the vDSO, and then so many bytes up. */
struct place {
	unsigned int pages, offset;
};

#if defined(__x86_64__) && defined(__LP64__)
#define SYMBOL "__vdso_getrandom"
/* From Linux 6.15; 6.13 and 6.14; 6.11 and 6.12. */
static const struct place known_places[] = { { 4, 0 }, { 6, 640 }, { 4, 640 } };
#elif defined(__aarch64__)
#define SYMBOL "__kernel_getrandom"
/* From Linux 6.15; 6.12 to 6.14. */
static const struct place known_places[] = { { 2, 0 }, { 2, 480 } };
#else
static const struct place known_places[1];
#endif

typedef long vdso_getrandom(void *out, size_t len, unsigned int flags, void *state, size_t size);

static vdso_getrandom *getrandom_call;
static size_t state_size;
static const volatile u64 *readable_words[FR_ARRAY_SIZE(known_places)];

static const u8 *vdso_image(void)
{
	return (const u8 *)getauxval(AT_SYSINFO_EHDR); /* NOLINT: an address */
}

/*
 * A page of the program's could be unmapped later. The kernel's refuse one of two harmless kinds of
 * advice: the first as they are mapped by frame number, or the second as it would split them.
 */
static bool is_kernels_page(void *page)
{
	if (madvise(page, 1, ADVISE_COLD) || madvise(page, 1, MADV_RANDOM))
		return errno == EINVAL;
	madvise(page, 1, MADV_NORMAL);
	return false;
}

/* Some of those pages raise SIGBUS. Given one as a path, a system call only fails. */
static bool is_readable(const void *page)
{
	return syscall(SYS_newfstatat, -1, page, NULL, 0) && (errno == ENOENT || errno == EBADF);
}

bool fr_vdso_data_page(size_t below, const volatile u64 **words)
{
	const u8 *image = vdso_image();
	void *page = image ? (u8 *)image - below * getpagesize() : NULL;

	if (!page || !is_kernels_page(page))
		return false;
	*words = is_readable(page) ? page : NULL;
	return true;
}

const volatile u64 *fr_vdso_generation(void)
{
	/* The call refuses a state that crosses a page. */
	_Alignas(STATE_ROOM) u64 state[STATE_ROOM / sizeof(u64)] = { 0 };
	u64 copy = 0;
	u8 unused;

	/* Early in boot the first call waits for the kernel's generator, and leaves no copy. */
	for (int calls = 0; calls < 2 && !copy && getrandom_call; calls++)
		if (getrandom_call(&unused, 1, 0, state, state_size) == 1)
			copy = state[COPY_OFFSET / sizeof(u64)];
	fr_wipe(state, sizeof(state));
	for (size_t i = 0; copy && i < FR_ARRAY_SIZE(readable_words); i++)
		if (readable_words[i] && *readable_words[i] == copy)
			return readable_words[i];
	return NULL;
}

#ifdef SYMBOL
static const u8 *find_symbol(const u8 *image)
{
	const ElfW(Ehdr) *header = (const void *)image;
	const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);

	for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
		const ElfW(Sym) *symbol = (const void *)(image + table->sh_offset);
		size_t count = table->sh_type == SHT_DYNSYM ? table->sh_size / sizeof(*symbol) : 0;

		for (; count; count--, symbol++) {
			const u8 *name =
				image + sections[table->sh_link].sh_offset + symbol->st_name;
			const ElfW(Shdr) *code = sections + symbol->st_shndx;

			if (!strcmp((const char *)name, SYMBOL))
				return image + code->sh_offset + (symbol->st_value - code->sh_addr);
		}
	}
	return NULL;
}

FR_AT_LOAD static void find_getrandom(void)
{
	const u8 *image = vdso_image();
	vdso_getrandom *call = image ? (vdso_getrandom *)find_symbol(image) : NULL;
	/* This form of the call describes the state, and the size comes first. */
	u32 description[16] = { 0 };
	const volatile u64 *words;
	int saved_errno = errno;

	if (!call || call(NULL, 0, 0, description, ~0UL) || description[0] > STATE_ROOM)
		return;
	for (size_t i = 0; i < FR_ARRAY_SIZE(known_places); i++)
		if (fr_vdso_data_page(known_places[i].pages, &words) && words)
			readable_words[i] = words + known_places[i].offset / sizeof(u64);
	state_size = description[0];
	getrandom_call = call;
	errno = saved_errno;
}
#endif
