// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/message.h"
#include "fastrand_ioctl.h"

static void run_reseed(char *const operands[])
{
	int fd = open(FASTRAND_CONTROL_PATH, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	(void)operands;
	if (fd < 0 && (errno == ENOENT || errno == ENODEV || errno == ENXIO))
		fail("no device at " FASTRAND_CONTROL_PATH
		     "; load the module with 'sudo modprobe fastrand', or see 'fastrand status'");
	if (fd < 0 && errno == EACCES)
		fail("only root and the group fastrand may open " FASTRAND_CONTROL_PATH
		     "; run 'sudo fastrand reseed'");
	if (fd < 0)
		fail("cannot open " FASTRAND_CONTROL_PATH ": %s", strerror(errno));
	if (ioctl(fd, FASTRAND_IOC_RESEED))
		fail("cannot reseed through " FASTRAND_CONTROL_PATH ": %s",
		     errno == ENOTTY ? "it is not the module's device" : strerror(errno));
	close(fd);
}

const struct command reseed_command = {
	.name = "reseed",
	.operands = "",
	.summary = "Force a reseed of the device",
	.details = "Every generator of the module, and of each program whose library follows the\n"
		   "module, reseeds before its next output. For root and the group fastrand.\n",
	.examples = "  sudo fastrand reseed\n",
	.flags = NO_FLAGS,
	.run = run_reseed,
};
