// SPDX-License-Identifier: MIT
#include "dropin/tally.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct tally *tally;

/* The variable can outlive the report, and then name any file. The seals tell the two apart. */
static struct tally *map_tally(int fd)
{
	int seals = fcntl(fd, F_GET_SEALS);
	struct stat file;
	void *memory;

	if (seals < 0 || (seals & TALLY_SEALS) != TALLY_SEALS || fstat(fd, &file) ||
	    file.st_size != sizeof(*tally))
		return NULL;
	memory = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	return memory == MAP_FAILED ? NULL : memory;
}

void tally_attach(void)
{
	const char *path = secure_getenv(TALLY_VARIABLE);
	int saved_errno = errno;
	int fd = path ? open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK) : -1;

	if (fd >= 0) {
		tally = map_tally(fd);
		close(fd);
	}
	errno = saved_errno;
}
