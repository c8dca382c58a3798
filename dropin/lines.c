// SPDX-License-Identifier: MIT
#include "dropin/lines.h"

#include <fcntl.h>
#include <unistd.h>

bool for_each_line(const char *path, void (*visit)(char *line, void *context), void *context)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	char chunk[4096], line[512];
	size_t len = 0;
	ssize_t got;

	if (fd < 0)
		return false;
	while ((got = read(fd, chunk, sizeof(chunk))) > 0) {
		for (ssize_t i = 0; i < got; i++) {
			if (chunk[i] == '\n') {
				line[len] = '\0';
				visit(line, context);
				len = 0;
			} else if (len < sizeof(line) - 1) {
				line[len++] = chunk[i];
			}
		}
	}
	close(fd);
	line[len] = '\0';
	visit(line, context);
	return got == 0;
}
