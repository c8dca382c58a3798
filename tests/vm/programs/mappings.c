// SPDX-License-Identifier: MIT
/* The pages that programs hold, across unloads. The cases unload the module and load it again. */
#include <linux/kernel-page-flags.h>
#include <sys/wait.h>

#include "device.h"

#define VMCLOCK_MAGIC 0x4b4c4356
#define FRAME_NUMBER_MASK ((1ULL << 55) - 1)

static void run_command(const char *command)
{
	assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
}

/* As libfastrand has from its first release: the file is read-only, and closed at once. */
static void *map_page(off_t offset)
{
	int fd = open_node(O_RDONLY);
	void *page = mmap(NULL, sizeof(struct fastrand_page), PROT_READ, MAP_SHARED, fd, offset);

	assert_ptr_not_equal(page, MAP_FAILED);
	close(fd);
	return page;
}

/* Tries each way in which a page can leave a mapping, and reads its first word here and in a child. */
static void assert_first_word_lasts(const volatile void *page, uint32_t expected)
{
	const volatile uint32_t *word = page;
	int status;

	madvise((void *)page, PAGE, MADV_PAGEOUT);
	madvise((void *)page, PAGE, MADV_DONTNEED);
	write_text("/proc/sys/vm/drop_caches", "3");
	if (!fork())
		_exit(*word != expected);
	assert_return_code(wait(&status), errno);
	assert_int_equal(status, 0);
	assert_int_equal(*word, expected);
}

CASE(the_generation_page_outlives_the_module_and_says_so)
{
	const volatile struct fastrand_page *old = map_page(0), *new;
	uint32_t last_generation = (uint32_t)old->generation + 1;

	assert_false(old->flags & FASTRAND_PAGE_UNLOADED);
	run_command("rmmod fastrand");
	assert_int_equal(old->flags, FASTRAND_PAGE_UNLOADED);
	assert_first_word_lasts(old, last_generation);

	run_command("modprobe fastrand");
	new = map_page(0);
	run_command("echo >" FASTRAND_CONTROL_PATH);
	assert_int_equal(new->generation, 2);
	assert_false(new->flags &FASTRAND_PAGE_UNLOADED);
	assert_int_equal(old->generation, last_generation);
	assert_int_equal(old->flags, FASTRAND_PAGE_UNLOADED);
}

static uint64_t read_entry(int table, uint64_t index)
{
	uint64_t entry;

	assert_int_equal(pread(table, &entry, sizeof(entry), (off_t)(index * sizeof(entry))),
			 sizeof(entry));
	return entry;
}

static bool is_shmem_frame(int page_flags, uint64_t frame)
{
	uint64_t flags = read_entry(page_flags, frame);

	return (flags >> KPF_SWAPBACKED & 1) && !(flags >> KPF_ANON & 1);
}

CASE(the_last_mapping_frees_the_generation_page)
{
	int page_map = open("/proc/self/pagemap", O_RDONLY);
	int page_flags = open("/proc/kpageflags", O_RDONLY);
	volatile struct fastrand_page *page;
	uint64_t frame;

	if (page_map < 0 || page_flags < 0)
		skip_because("this kernel lacks CONFIG_PROC_PAGE_MONITOR");
	/* A CPU may hold on to a page that it has just made, but not past its next munmap. */
	pin_to(0);
	run_command("rmmod fastrand && modprobe fastrand");
	page = map_page(0);
	run_command("rmmod fastrand && modprobe fastrand");
	assert_int_equal(page->flags, FASTRAND_PAGE_UNLOADED);
	frame = read_entry(page_map, (uintptr_t)page / PAGE) & FRAME_NUMBER_MASK;
	assert_true(is_shmem_frame(page_flags, frame));
	munmap((void *)page, PAGE);
	assert_false(is_shmem_frame(page_flags, frame));
}

static void assert_never_writable(off_t offset)
{
	int fd = open_node(O_RDWR), memory = open("/proc/self/mem", O_RDWR);
	size_t len = PAGE;
	char *page = mmap(NULL, len, PROT_READ, MAP_SHARED, fd, offset), file[64];

	assert_ptr_not_equal(page, MAP_FAILED);
	assert_fails(mmap(NULL, len, PROT_WRITE, MAP_SHARED, fd, offset), EPERM);
	assert_fails(mmap(NULL, len, PROT_WRITE, MAP_PRIVATE, fd, offset), EPERM);
	assert_fails(mmap(NULL, 2 * len, PROT_READ, MAP_SHARED, fd, offset), EINVAL);
	assert_fails(mremap(page, len, 2 * len, MREMAP_MAYMOVE), EFAULT);
	assert_fails(mprotect(page, len, PROT_READ | PROT_WRITE), EACCES);
	assert_fails(pwrite(memory, "x", 1, (off_t)page), EIO);
	assert_int_equal(madvise(page, len, MADV_REMOVE), -1);

	/* Both of these reach the file behind the mapping, and not the node. */
	snprintf(file, sizeof(file), "/proc/self/map_files/%lx-%lx", (long)page,
		 (long)(page + len));
	assert_fails(open(file, O_RDWR), EPERM);
	remap_file_pages(page, len, 0, 0, 0);
	assert_fails(mprotect(page, len, PROT_READ | PROT_WRITE), EACCES);
}

CASE(the_generation_page_is_never_writable)
{
	assert_never_writable(0);
}

static void need_vmclock(void)
{
	const struct fastrand_page *page = map_page(0);

	if (!(page->flags & FASTRAND_PAGE_VMCLOCK))
		skip_because("the machine has no vmclock");
}

CASE(the_vmclock_page_is_never_writable)
{
	need_vmclock();
	assert_never_writable(PAGE);
}

CASE(any_user_maps_the_vmclock_page)
{
	need_vmclock();
	become_ordinary_user();
	assert_int_equal(*(uint32_t *)map_page(PAGE), VMCLOCK_MAGIC);
	assert_fails(mmap(NULL, PAGE, PROT_READ, MAP_SHARED, open_node(O_RDONLY), 2 * PAGE),
		     EINVAL);
}

CASE(the_vmclock_page_outlives_the_module)
{
	void *vmclock;

	need_vmclock();
	vmclock = map_page(PAGE);
	run_command("rmmod fastrand");
	assert_first_word_lasts(vmclock, VMCLOCK_MAGIC);
	run_command("modprobe fastrand");
}

CASE(spliced_bytes_outlive_the_module)
{
	int fd = open_node(O_RDONLY), ends[2];
	uint8_t out[10000];

	assert_return_code(pipe(ends), errno);
	assert_int_equal(splice(fd, NULL, ends[1], NULL, sizeof(out), 0), sizeof(out));
	close(fd);
	run_command("rmmod fastrand");
	read_fully(ends[0], out, sizeof(out));
	assert_filled(out, sizeof(out));
	run_command("modprobe fastrand");
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(the_generation_page_outlives_the_module_and_says_so),
		cmocka_unit_test(the_last_mapping_frees_the_generation_page),
		cmocka_unit_test(the_generation_page_is_never_writable),
		cmocka_unit_test(the_vmclock_page_is_never_writable),
		cmocka_unit_test(any_user_maps_the_vmclock_page),
		cmocka_unit_test(the_vmclock_page_outlives_the_module),
		cmocka_unit_test(spliced_bytes_outlive_the_module),
	};

	return RUN_CASES(cases, argc, argv);
}
