// SPDX-License-Identifier: MIT
/* Prints the flags of the generation page. */
#include "device.h"

int main(void)
{
	const struct fastrand_page *page =
		mmap(NULL, sizeof(*page), PROT_READ, MAP_SHARED, open_node(O_RDONLY), 0);

	assert_ptr_not_equal(page, MAP_FAILED);
	printf("%u\n", page->flags);
	return 0;
}
