// SPDX-License-Identifier: MIT
/* The daemon, as one HTTP request on its socket shows it. One deadline covers the exchange. */
#include <errno.h>
#include <libgen.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/clock.h"
#include "cli/commands/status/report.h"

#define SOCKET_PATH "/run/fastrand/fastrandd.sock"
#define TIMEOUT_SECONDS 2
#define MAX_REPLY ((size_t)1 << 20)
#define MAX_QUOTED 256
#define UNIT_FOLDERS "/etc:/run:/usr/local/lib:/usr/lib:/lib"
#define PROGRAM_FOLDERS "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
#define RESTART_FIX "sudo systemctl restart fastrandd"
#define LOG_FIX "sudo journalctl -u fastrandd -n 50"

/* Returns a descriptor, or a negative errno. */
static int send_request(const struct path *path)
{
	static const char request[] =
		"GET /status HTTP/1.0\r\nHost: localhost\r\nConnection: close\r\n\r\n";
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd, error;

	if (strlen(path->text) >= sizeof(address.sun_path))
		return -ENAMETOOLONG;
	memcpy(address.sun_path, path->text, strlen(path->text));
	fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return -errno;
	if (!connect(fd, (struct sockaddr *)&address, sizeof(address)) &&
	    send(fd, request, strlen(request), MSG_NOSIGNAL) >= 0)
		return fd;
	/* A full queue of connections means that nobody accepts them. */
	error = errno == EAGAIN ? -ETIMEDOUT : -errno;
	close(fd);
	return error;
}

/* Reads until the other end closes. @reply is MAX_REPLY zeros. Returns 0 or a negative errno. */
static int receive_reply(int fd, char *reply)
{
	int64_t deadline = clock_ns(CLOCK_MONOTONIC) + TIMEOUT_SECONDS * NS_PER_SECOND;

	for (size_t len = 0; len < MAX_REPLY - 1;) {
		int64_t left_ms = (deadline - clock_ns(CLOCK_MONOTONIC)) / NS_PER_MS;
		ssize_t got;

		if (left_ms <= 0)
			return -ETIMEDOUT;
		poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, (int)left_ms);
		got = read(fd, reply + len, MAX_REPLY - 1 - len);
		if (!got)
			return 0;
		if (got > 0)
			len += (size_t)got;
		else if (errno != EAGAIN && errno != EINTR)
			return -errno;
	}
	return -EMSGSIZE;
}

/* The body counts and the status code does not: an unhealthy daemon's report is wanted too. */
static json_t *parse_reply(const char *reply)
{
	const char *body = strstr(reply, "\r\n\r\n");
	json_t *status = body ? json_loads(body, 0, NULL) : NULL;

	if (json_is_boolean(json_object_get(status, "healthy")))
		return status;
	json_decref(status);
	return NULL;
}

struct daemon_reply ask_daemon(const struct report *report)
{
	struct path path = report_path(report, SOCKET_PATH);
	int fd = send_request(&path);
	struct daemon_reply reply = { .error = fd };
	char *text;

	if (fd < 0)
		return reply;
	text = calloc(1, MAX_REPLY);
	reply.error = text ? receive_reply(fd, text) : -ENOMEM;
	close(fd);
	if (!reply.error) {
		reply.status = parse_reply(text);
		reply.error = reply.status ? 0 : -EBADMSG;
	}
	free(text);
	return reply;
}

/* A masked unit is a link to /dev/null, which can outlast its package. */
static bool is_regular_file(const char *path)
{
	struct stat file;

	return !stat(path, &file) && S_ISREG(file.st_mode);
}

/* @folders is separated by colons, as PATH is. */
static bool is_in_any_folder(const struct report *report, const char *folders, const char *name)
{
	while (*folders) {
		size_t len = strcspn(folders, ":");

		if (is_regular_file(report_path(report, "%.*s/%s", (int)len, folders, name).text))
			return true;
		folders += len + !!folders[len];
	}
	return false;
}

/* With any other PREFIX, the daemon is in the sbin beside this command's bin. */
static bool is_beside_this_command(void)
{
	char command[PATH_MAX] = "", daemon[PATH_MAX + 32];

	if (readlink("/proc/self/exe", command, sizeof(command) - 1) < 0)
		return false;
	snprintf(daemon, sizeof(daemon), "%s/../sbin/fastrandd", dirname(command));
	return is_regular_file(daemon);
}

static bool program_is_installed(const struct report *report)
{
	return is_in_any_folder(report, PROGRAM_FOLDERS, "fastrandd") ||
	       (!report->root[0] && is_beside_this_command());
}

static const char *explain_absence(struct report *report, bool has_socket)
{
	bool has_unit = is_in_any_folder(report, UNIT_FOLDERS, "systemd/system/fastrandd.service");

	if (!has_socket && !has_unit && !program_is_installed(report)) {
		report_note(report, "daemon-not-installed", INSTALL_FIX,
			    "The daemon, which feeds the module extra entropy, is not installed.");
		return "not installed";
	}
	report_problem(report, "daemon-not-running",
		       has_unit ? "sudo systemctl enable --now fastrandd" :
				  "sudo fastrandd  # or have your service manager run it",
		       "The daemon is not running.");
	return "not running";
}

/* Returns the daemon's state. */
static const char *explain_failure(struct report *report, int error)
{
	switch (error) {
	case -ENOENT:
	case -ECONNREFUSED:
		return explain_absence(report, error == -ECONNREFUSED);
	case -EACCES:
	case -EPERM:
		report->health_unknown = true;
		report_refusal(
			report, "daemon-refused", JOIN_GROUP_FIX,
			"To ask the daemon, join the group fastrand-stats, which grants nothing else.");
		return "refused";
	case -ETIMEDOUT:
		report_problem(report, "daemon-not-answering", RESTART_FIX,
			       "The daemon did not answer within %d seconds.", TIMEOUT_SECONDS);
		return "not answering";
	default:
		report_problem(report, "daemon-error", RESTART_FIX,
			       "No status came from " SOCKET_PATH ": %s.", strerror(-error));
		return "error";
	}
}

/* The daemon's text, unless it is missing or could overflow a message. */
static const char *quote_member(const json_t *object, const char *key, const char *otherwise)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text && strlen(text) < MAX_QUOTED ? text : otherwise;
}

/* The daemon calls itself healthy while any source delivers. */
static void check_details(struct report *report, const json_t *status)
{
	const json_t *sources = json_object_get(status, "sources");

	for (size_t i = 0; i < json_array_size(sources); i++) {
		const json_t *source = json_array_get(sources, i);

		if (!strcmp(quote_member(source, "state", ""), "failed"))
			report_problem(report, "daemon-source-failed", LOG_FIX,
				       "The source %s has failed: %s.",
				       quote_member(source, "name", "with no name"),
				       quote_member(source, "detail", "the log says why"));
	}
	if (json_is_true(json_object_get(status, "reload_failed")))
		report_problem(
			report, "daemon-reload-failed", "sudo fastrandd --check-config",
			"The daemon refused its configuration file, and would not start with it.");
	if (!strcmp(quote_member(status, "selftest", ""), "error"))
		report_problem(report, "daemon-selftest-error", LOG_FIX,
			       "The daemon could not have the module repeat its self-tests.");
}

json_t *examine_daemon(struct report *report, const struct daemon_reply *daemon)
{
	json_t *status = daemon->status;
	bool healthy;

	if (daemon->error)
		return json_pack("{s:s, s:n}", "state", explain_failure(report, daemon->error),
				 "status");
	healthy = json_is_true(json_object_get(status, "healthy"));
	if (!healthy)
		report_problem(report, "daemon-unhealthy", LOG_FIX, "The daemon is unhealthy: %s.",
			       quote_member(status, "problem", "its log says why"));
	check_details(report, status);
	return json_pack("{s:s, s:o}", "state", healthy ? "healthy" : "unhealthy", "status",
			 status);
}
