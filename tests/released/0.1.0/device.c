// SPDX-License-Identifier: MIT
/* Makes every request of this release, through its header. What it prints never varies. */
#include <errno.h>
#include <fastrand_ioctl.h>
#include <fcntl.h>
#include <linux/random.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#define SHOW(fd, request, argument) show(#request, ioctl(fd, request, argument))

static void show(const char *request, int result)
{
	printf("%s %d\n", request, result < 0 ? -errno : result);
}

int main(void)
{
	int node = open(FASTRAND_DEVICE_PATH, O_RDONLY),
	    control = open(FASTRAND_CONTROL_PATH, O_RDWR);
	const volatile struct fastrand_page *page =
		mmap(NULL, 4096, PROT_READ, MAP_SHARED, node, 0);
	uint32_t flags = FASTRAND_FILE_PREDICTION_RESISTANCE;
	uint64_t out[2] = { 0 }, generation;
	struct fastrand_device_request request = {
		(uintptr_t)out, (uintptr_t) "more", 16, 4, flags, 0
	};
	struct fastrand_device_info info = { 0 };
	struct rand_pool_info nothing = { 0 };
	int bits = 0;

	if (page == MAP_FAILED)
		return 1;
	SHOW(node, FASTRAND_IOC_GET_INFO, &info);
	SHOW(node, FASTRAND_IOC_SET_FLAGS, &flags);
	flags = 0;
	SHOW(node, FASTRAND_IOC_GET_FLAGS, &flags);
	SHOW(node, FASTRAND_IOC_GENERATE, &request);
	SHOW(node, RNDGETENTCNT, &bits);
	SHOW(node, FASTRAND_IOC_RESEED, 0);
	generation = page->generation;
	SHOW(control, FASTRAND_IOC_RESEED, 0);
	SHOW(control, RNDRESEEDCRNG, 0);
	SHOW(control, RNDADDENTROPY, &nothing);
	printf("magic %d, %s, flags %u, output %d, bits %d, generation rose by %d\n",
	       info.magic == FASTRAND_DEVICE_MAGIC, info.generator, flags, out[0] && out[1], bits,
	       (int)(page->generation - generation));
	return 0;
}
