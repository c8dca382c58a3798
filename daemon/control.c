// SPDX-License-Identifier: MIT
#include "daemon/control.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/log.h"
#include "fastrand_ioctl.h"

static int control_fd = -1;
static struct stat node;
static struct feed_status feeds;

static const char *advice_for(int err)
{
	if (err == ENOENT || err == ENODEV || err == ENXIO)
		return "; load the module with 'sudo modprobe fastrand'";
	if (err == EACCES || err == EPERM)
		return "; run as root or in the group fastrand, with the udev rule installed";
	return "";
}

bool control_open(const char *path)
{
	const char *name = path ?: FASTRAND_CONTROL_PATH;

	control_fd = open(name, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (control_fd < 0 || fstat(control_fd, &node)) {
		log_error("cannot open %s: %s%s", name, strerror(errno), advice_for(errno));
		return false;
	}
	/* A shell redirection made while the module was absent leaves a regular file there. */
	if (!path && !S_ISCHR(node.st_mode)) {
		log_error("%s is not a device; remove it and reload the module", name);
		return false;
	}
	return true;
}

gid_t control_group(void)
{
	return node.st_gid;
}

bool control_feed(const void *batch, size_t len)
{
	ssize_t written = TEMP_FAILURE_RETRY(write(control_fd, batch, len));

	if (written != (ssize_t)len) {
		if (!feeds.failing)
			log_error("cannot feed the module: %s",
				  written < 0 ? strerror(errno) : "short write");
		feeds.failing = true;
		feeds.errors++;
		return false;
	}
	if (feeds.failing)
		log_info("feeding the module again");
	feeds.failing = false;
	feeds.count++;
	feeds.last = time(NULL);
	feeds.last_ms = monotonic_ms();
	return true;
}

const struct feed_status *control_status(void)
{
	return &feeds;
}

int control_run_selftests(void)
{
	return ioctl(control_fd, FASTRAND_IOC_SELFTEST) ? -errno : 0;
}
