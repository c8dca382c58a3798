// SPDX-License-Identifier: MIT
#include "cli/commands/disk/new_seed.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/buffer.h"
#include "cli/commands/disk/paths.h"
#include "cli/generator.h"
#include "cli/message.h"

/* No newline follows it, so the file and its text, typed after --seed, are the same seed. */
#define SEED_LEN (FASTRAND_TOKEN_SIZE - 1)

static struct buffer seed;

void new_seed_make(const char *path)
{
	char *text = buffer_extend(&seed, (size_t)2 * FASTRAND_TOKEN_SIZE);
	struct stat existing;
	int error;

	if (!lstat(path, &existing))
		fail("'%s' exists, and a seed is never replaced; use it again with --seed-file, or name a new file with --save-seed",
		     path);
	error = fastrand_token(text, FASTRAND_TOKEN_SIZE);
	if (error)
		fail("cannot make a seed: %s", fastrand_strerror(error));
	/* A copy, since the flag's value is wiped once it is used. */
	seed_flag.value = memcpy(text + FASTRAND_TOKEN_SIZE, text, FASTRAND_TOKEN_SIZE);
}

int new_seed_save(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), error = 0;

	if (fd < 0)
		return -errno;
	errno = ENOSPC; /* a short write sets none */
	if (write(fd, seed.data, SEED_LEN) != SEED_LEN || fsync(fd))
		error = -errno;
	close(fd);
	if (error)
		unlink(path);
	else
		sync_folder_of(path);
	return error;
}
