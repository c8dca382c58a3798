// SPDX-License-Identifier: MIT
/*
 * Usage: misuse SEED CALLS
 * Seeded random calls on the ordinary nodes. Each must succeed within its bounds or give an error
 * that fits it. Prints how many of each kind succeeded and how many were refused.
 */
#include <err.h>
#include <linux/random.h>
#include <sys/uio.h>

#include "tests/vm/programs/device.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define PICK(array) ((array)[below(COUNT(array))])
#define ERRORS(...) ((const int[]){ __VA_ARGS__, 0 })
#define AREA_SIZE (20 * KIB)

/* Writable and zero between calls. A read-only page follows, and then an unusable one. */
static uint8_t *area;
static const struct fastrand_page *page;
static uint64_t seed;

static size_t below(size_t bound)
{
	return seeded_next(&seed) % bound;
}

static void *any_pointer(void)
{
	const uintptr_t end = (uintptr_t)area + AREA_SIZE;
	const uintptr_t odd[] = { 0,
				  end,
				  end - below(300),
				  end + PAGE - below(16),
				  (uintptr_t)page,
				  0x7ffffffff000,
				  0x8000000000000000,
				  0xffffffff81000000,
				  -1 - below(PAGE) };

	return below(2) ? area + below(AREA_SIZE) : (void *)PICK(odd); /* NOLINT(*-int-to-ptr) */
}

static size_t any_size(void)
{
	const size_t sizes[] = { 0,	   below(64),	below(300), below(2 * AREA_SIZE),
				 PAGE,	   INT32_MAX,	UINT32_MAX, (size_t)INT32_MAX + 1,
				 SIZE_MAX, SIZE_MAX / 2 };

	return sizes[below(below(4) ? 4 : COUNT(sizes))];
}

static uint32_t mostly_zero(void)
{
	return below(8) ? 0 : 1U << below(32);
}

/* Checks that only the @len bytes at @out changed, and clears them. */
static void clear_output(void *out, size_t len)
{
	static const uint8_t zeros[AREA_SIZE];
	size_t offset = (uintptr_t)out - (uintptr_t)area;

	if (offset < AREA_SIZE)
		memset(out, 0, len < AREA_SIZE - offset ? len : AREA_SIZE - offset);
	if (memcmp(area, zeros, AREA_SIZE) != 0)
		errx(1, "a call wrote outside its %zu bytes", len);
}

static bool judge(long result, size_t most, const int *errors)
{
	if (result >= 0 && (size_t)result <= most)
		return true;
	for (; result == -1 && *errors; errors++)
		if (errno == *errors)
			return false;
	err(1, "a call for %zu bytes returned %ld", most, result);
}

/* Output that was reported must be there, and so must have gone to the writable area. */
static bool judge_output(long result, void *out, size_t len, const int *errors)
{
	bool succeeded = judge(result, len, errors);

	if (result > 0) {
		assert_in_range((uintptr_t)out, (uintptr_t)area,
				(uintptr_t)area + AREA_SIZE - result);
		assert_filled(out, result);
	}
	clear_output(out, len);
	return succeeded;
}

static bool try_read(int fd)
{
	struct iovec part = { any_pointer(), any_size() };
	long result = below(2) ? read(fd, part.iov_base, part.iov_len) : readv(fd, &part, 1);

	return judge_output(result, part.iov_base, part.iov_len, ERRORS(EFAULT, EINVAL));
}

static bool try_write(int fd)
{
	size_t len = any_size();

	return judge(write(fd, any_pointer(), len), len, ERRORS(EFAULT, EINVAL));
}

static bool try_generate(int fd)
{
	void *out = any_pointer();
	struct fastrand_device_request request[2] = {
		{ (uintptr_t)out, (uintptr_t)any_pointer(), any_size(), below(2) ? 0 : any_size(),
		  below(2) | mostly_zero(), mostly_zero() },
		{ .flags = mostly_zero() },
	};
	size_t size = below(2) ? sizeof(*request) : below(sizeof(request) + 1);
	long result =
		ioctl(fd, _IOC(_IOC_WRITE, FASTRAND_IOC_TYPE, _IOC_NR(FASTRAND_IOC_GENERATE), size),
		      request);

	return judge_output(result, out, request->out_len, ERRORS(EFAULT, EINVAL, E2BIG, EMSGSIZE));
}

/* Only the module's two families: the kernel answers some others itself. */
static bool try_ioctl(int fd)
{
	static const unsigned int known[] = {
		FASTRAND_IOC_GET_INFO, FASTRAND_IOC_GET_FLAGS, FASTRAND_IOC_SET_FLAGS,
		FASTRAND_IOC_GENERATE, FASTRAND_IOC_RESEED,    RNDGETENTCNT,
		RNDADDENTROPY,	       RNDRESEEDCRNG,	       RNDCLEARPOOL,
	};
	unsigned int command = PICK(known);
	void *argument = any_pointer();
	bool succeeded;

	if (!below(3))
		command = (command & ~IOCSIZE_MASK) | (any_size() << IOCSIZE_SHIFT & IOCSIZE_MASK);
	if (!below(4))
		command ^= below(4) << _IOC_DIRSHIFT | below(2) << below(_IOC_NRBITS);
	succeeded = judge(ioctl(fd, command, argument), 0,
			  ERRORS(EFAULT, EINVAL, E2BIG, EMSGSIZE, EPERM, ENOTTY));
	clear_output(argument, _IOC_DIR(command) & _IOC_READ ? _IOC_SIZE(command) : 0);
	return succeeded;
}

static bool try_mapping(int fd)
{
	static const int flags[] = { MAP_SHARED, MAP_PRIVATE, MAP_SHARED | MAP_POPULATE,
				     MAP_PRIVATE | MAP_POPULATE, MAP_PRIVATE | MAP_LOCKED };
	static const int advice[] = { MADV_DONTNEED,	   MADV_WILLNEED,   MADV_REMOVE, MADV_FREE,
				      MADV_POPULATE_WRITE, MADV_WIPEONFORK, MADV_PAGEOUT };
	int protection = below(2) ? PROT_READ : (int)below(8);
	size_t len = below(2) ? PAGE : any_size();
	off_t offset = below(4) ? 0 : (off_t)(any_size() * PAGE);
	void *mapped = mmap(NULL, len, protection, PICK(flags), fd, offset);

	if (mapped == MAP_FAILED)
		return judge(-1, len, ERRORS(EINVAL, EPERM, ENOMEM, EOVERFLOW, EAGAIN));
	assert_true(len <= PAGE && !offset && !(protection & ~PROT_READ));
	madvise(mapped, PAGE, PICK(advice));
	assert_fails(mprotect(mapped, PAGE, below(2) ? PROT_WRITE : PROT_EXEC), EACCES);
	assert_fails(mremap(mapped, PAGE, 2 * PAGE, MREMAP_MAYMOVE), EFAULT);
	assert_return_code(mprotect(mapped, PAGE, PROT_READ), errno);
	assert_fails(read(fd, mapped, 16), EFAULT);
	assert_memory_equal(mapped, page, sizeof(*page));
	return !munmap(mapped, PAGE);
}

int main(int argc, char **argv)
{
	static struct {
		const char *name;
		bool (*call)(int fd);
		long outcomes[2];
	} kinds[] = { { .name = "read", try_read },
		      { .name = "write", try_write },
		      { .name = "generate", try_generate },
		      { .name = "ioctl", try_ioctl },
		      { .name = "mmap", try_mapping } };
	uint8_t *page_before = map_zeros(PAGE);
	int fd;

	if (argc != 3)
		errx(2, "give a seed and a number of calls");
	seed = strtoull(argv[1], NULL, 10);
	become_ordinary_user();
	fd = open_node(O_RDWR);
	area = map_zeros(AREA_SIZE + 2 * PAGE);
	mprotect(area + AREA_SIZE, PAGE, PROT_READ);
	mprotect(area + AREA_SIZE + PAGE, PAGE, PROT_NONE);
	/* Far from other memory, which a call that runs over its end could reach. */
	page = mmap((void *)GIB, PAGE, PROT_READ, MAP_SHARED, fd, 0); /* NOLINT(*-int-to-ptr) */
	memcpy(page_before, page, PAGE);

	for (long calls = strtol(argv[2], NULL, 10); calls; calls--) {
		size_t kind = below(COUNT(kinds));

		kinds[kind].outcomes[kinds[kind].call(fd)]++;
	}
	assert_memory_equal(page, page_before, PAGE);
	for (size_t i = 0; i < COUNT(kinds); i++)
		printf("%s %ld %ld\n", kinds[i].name, kinds[i].outcomes[true],
		       kinds[i].outcomes[false]);
	return 0;
}
