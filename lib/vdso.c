// SPDX-License-Identifier: MIT
/*
 * The call is ABI, but the place of the kernel's generation is not. So a place is only tried if it
 * is the kernel's own memory and can be read, and only believed while it equals the copy that a
 * real call has just left in its state.
 */
#include "vdso.h"

#include <elf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COPY_OFFSET 128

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

bool fr_vdso_exists(void)
{
	return getrandom_call;
}

bool fr_vdso_draw(void *state, u8 *out, size_t len)
{
	return getrandom_call && getrandom_call(out, len, 0, state, state_size) == (long)len;
}

const volatile u64 *fr_vdso_generation(void *state)
{
	const volatile u64 *copy = (const u64 *)state + COPY_OFFSET / sizeof(u64);
	u8 unused;

	/* Early in boot a call waits for the kernel's generator, and leaves its state as it was. */
	if (!fr_vdso_draw(state, &unused, 1) || (!*copy && !fr_vdso_draw(state, &unused, 1)))
		return NULL;
	for (size_t i = 0; i < FR_ARRAY_SIZE(readable_words); i++)
		if (readable_words[i] && *copy && *readable_words[i] == *copy)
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

/*
 * A page of the program's could be unmapped later. The kernel's own mappings are known by their
 * refusal to be split, as this harmless advice for one page would do.
 */
static bool is_kernels_page(const u8 *page)
{
	if (madvise((void *)page, 1, MADV_RANDOM))
		return errno == EINVAL;
	madvise((void *)page, 1, MADV_NORMAL);
	return false;
}

/* Some of those pages raise SIGBUS. Given one as a path, a system call only fails. */
static bool is_readable(const u8 *address)
{
	struct stat unused;

	return !syscall(SYS_newfstatat, -1, address, &unused, 0) || errno == ENOENT ||
	       errno == EBADF;
}

FR_AT_LOAD static void find_vdso(void)
{
	int saved_errno = errno;
	const u8 *image = (const u8 *)getauxval(AT_SYSINFO_EHDR); /* NOLINT: an address */
	vdso_getrandom *call = image ? (vdso_getrandom *)find_symbol(image) : NULL;
	/* This form of the call describes the state, and the size comes first. */
	u32 description[16] = { 0 };

	if (call && !call(NULL, 0, 0, description, ~0UL) && description[0] <= FR_VDSO_STATE_SIZE) {
		for (size_t i = 0; i < FR_ARRAY_SIZE(known_places); i++) {
			const u8 *page = image - (size_t)known_places[i].pages * getpagesize();
			const u8 *word = page + known_places[i].offset;

			if (is_kernels_page(page) && is_readable(word))
				readable_words[i] = (const u64 *)word;
		}
		state_size = description[0];
		getrandom_call = call;
	}
	errno = saved_errno;
}
#endif
