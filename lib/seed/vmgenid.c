// SPDX-License-Identifier: MIT
/* Whether the kernel hears of clones. It decides only what the status claims. */
#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"
#include "witness.h"

static bool kernel_reports_clones;

/* A driver's folder has a link for each device that it is bound to, and one to its module. */
static bool has_bound_device(const char *driver)
{
	/* Not opendir, which would start the program's malloc before its constructors have run. */
	struct entry {
		u64 inode, next;
		unsigned short size;
		u8 type;
		char name[];
	};
	u64 listing[64] = { 0 };
	int fd = fr_open_file(driver, O_DIRECTORY);
	bool found = false;
	long len;

	if (fd < 0)
		return false;
	len = syscall(SYS_getdents64, fd, listing, sizeof(listing));
	fr_close_file(fd);
	for (long at = 0; at < len;) {
		const struct entry *entry = (const void *)((const u8 *)listing + at);

		found |= entry->type == DT_LNK && strcmp(entry->name, "module") != 0;
		at += entry->size;
	}
	return found;
}

/* At the load, since a seccomp filter need not allow a folder to be listed later. */
FR_AT_LOAD static void look_for_vmgenid(void)
{
	int saved_errno = errno;

	kernel_reports_clones = has_bound_device("/sys/bus/platform/drivers/vmgenid") ||
				has_bound_device("/sys/bus/acpi/drivers/vmgenid");
	errno = saved_errno;
}

bool fr_kernel_reports_clones(void)
{
	return kernel_reports_clones;
}
