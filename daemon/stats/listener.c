// SPDX-License-Identifier: MIT
#include "daemon/stats/listener.h"

#include <endian.h>
#include <errno.h>
#include <libgen.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/config/value.h"

#define SOCKET_TYPE (SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC)

static int give_up(int fd, const char *where, const char *cause)
{
	log_error("cannot listen on %s: %s", where, cause);
	if (fd >= 0)
		close(fd);
	return -1;
}

/* Removes the socket of a daemon that was killed. Returns NULL, or why the path is not free. */
static const char *clear_path(const struct sockaddr_un *address)
{
	struct stat info;
	int fd, err;

	if (lstat(address->sun_path, &info))
		return NULL;
	if (!S_ISSOCK(info.st_mode))
		return "it exists and is not a socket";
	fd = socket(AF_UNIX, SOCKET_TYPE, 0);
	if (fd < 0)
		return strerror(errno);
	err = connect(fd, (const struct sockaddr *)address, sizeof(*address)) ? errno : 0;
	close(fd);
	if (!err || err == EAGAIN)
		return "another daemon is listening there";
	if (err != ECONNREFUSED)
		return strerror(err);
	return unlink(address->sun_path) ? strerror(errno) : NULL;
}

/* By an access control list, which an owner may set with no privilege and for any group. */
static void admit_group(const char *path, gid_t group)
{
	const __le16 read_write = htole16(ACL_READ | ACL_WRITE);
	const struct {
		struct posix_acl_xattr_header header;
		struct posix_acl_xattr_entry entries[5];
	} list = {
		{ htole32(POSIX_ACL_XATTR_VERSION) },
		{
			{ htole16(ACL_USER_OBJ), read_write, 0 },
			{ htole16(ACL_GROUP_OBJ), read_write, 0 },
			{ htole16(ACL_GROUP), read_write, htole32(group) },
			{ htole16(ACL_MASK), read_write, 0 },
			{ htole16(ACL_OTHER), 0, 0 },
		},
	};

	if (lsetxattr(path, "system.posix_acl_access", &list, sizeof(list), 0))
		log_warning("cannot open %s to group %u with an access control list: %s", path,
			    group, strerror(errno));
}

int listener_open_unix(const char *path, gid_t group, gid_t second_group)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX }, scratch;
	const char *problem;
	mode_t previous;
	int fd, failed;

	if (!*path || strlen(path) >= sizeof(address.sun_path))
		return give_up(-1, path, "a socket's path must be 1 to 107 bytes long");
	memcpy(address.sun_path, path, strlen(path));
	problem = clear_path(&address);
	if (problem)
		return give_up(-1, path, problem);
	scratch = address;
	if (mkdir(dirname(scratch.sun_path), 0755) && errno != EEXIST)
		return give_up(-1, path, strerror(errno));

	fd = socket(AF_UNIX, SOCKET_TYPE, 0);
	previous = umask(0117);
	failed = fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address));
	umask(previous);
	if (failed || (geteuid() == 0 && group != getegid() && lchown(path, -1, group)) ||
	    listen(fd, SOMAXCONN))
		return give_up(fd, path, strerror(errno));
	if (second_group != NO_GROUP)
		admit_group(path, second_group);
	return fd;
}

int listener_open_tcp(const char *text)
{
	union inet_address address;
	const char *problem = value_parse_address(text, &address);
	socklen_t len = sizeof(address);
	int fd;

	if (problem)
		return give_up(-1, text, problem);
	fd = socket(address.any.sa_family, SOCKET_TYPE, 0);
	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
	    bind(fd, &address.any, len) || listen(fd, SOMAXCONN) ||
	    getsockname(fd, &address.any, &len))
		return give_up(fd, text, strerror(errno));

	/* The port as bound, since 0 asks the kernel for a free one. */
	log_info("listening on %.*s:%u", (int)(strrchr(text, ':') - text), text,
		 ntohs(address.any.sa_family == AF_INET ? address.v4.sin_port :
							  address.v6.sin6_port));
	return fd;
}
