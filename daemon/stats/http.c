// SPDX-License-Identifier: MIT
#include "daemon/stats/http.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/log.h"
#include "daemon/stats/metrics.h"
#include "daemon/stats/status.h"
#include "daemon/thread.h"

#define CLIENT_MEMORY ((size_t)16 * 1024)
/* However hard clients ask, they get this much processor time in each period. */
#define CPU_PERIOD_MS 100
#define CPU_ALLOWANCE_MS 20
#define PLAIN_TEXT "text/plain; charset=utf-8"

static struct MHD_Daemon *server;
static size_t listener_count;
static const char *sysfs_path;

static void on_connection(void *argument, struct MHD_Connection *connection, void **context,
			  enum MHD_ConnectionNotificationCode event)
{
	const union MHD_ConnectionInfo *info =
		MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD);

	(void)argument, (void)context;
	if (event == MHD_CONNECTION_NOTIFY_CLOSED)
		clients_forget(info->connect_fd);
}

static enum MHD_Result reply(struct MHD_Connection *connection, unsigned int code, const char *type,
			     const char *body)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
	enum MHD_Result result;

	if (!response)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
	if (code == MHD_HTTP_METHOD_NOT_ALLOWED)
		MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
	result = MHD_queue_response(connection, code, response);
	MHD_destroy_response(response);
	return result;
}

static char *render_json(const json_t *document)
{
	char *json = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(12)), *text;

	if (!json || asprintf(&text, "%s\n", json) < 0)
		text = NULL;
	free(json);
	return text;
}

static enum MHD_Result reply_document(struct MHD_Connection *connection,
				      const struct status *status, const char *type,
				      char *(*render)(const json_t *document))
{
	json_t *document = status_document(status, sysfs_path);
	char *body = document ? render(document) : NULL;
	enum MHD_Result result = body ? reply(connection, MHD_HTTP_OK, type, body) : MHD_NO;

	free(body);
	json_decref(document);
	return result;
}

static enum MHD_Result reply_health(struct MHD_Connection *connection, const struct status *status)
{
	const char *problem = status_problem(status, sysfs_path);
	char body[128];

	snprintf(body, sizeof(body), "%s\n", problem ?: "ok");
	return reply(connection, problem ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_OK, PLAIN_TEXT,
		     body);
}

/* Answers as soon as the headers are in, so a request's body is never read. */
static enum MHD_Result on_request(void *argument, struct MHD_Connection *connection,
				  const char *url, const char *method, const char *version,
				  const char *upload, size_t *upload_len, void **context)
{
	struct status status;

	(void)argument, (void)version, (void)upload, (void)upload_len, (void)context;
	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
		return reply(connection, MHD_HTTP_METHOD_NOT_ALLOWED, PLAIN_TEXT,
			     "only GET and HEAD are served\n");

	status_fetch(&status);
	if (strcmp(url, "/metrics") == 0)
		return reply_document(connection, &status,
				      "text/plain; version=0.0.4; charset=utf-8", metrics_render);
	if (strcmp(url, "/status") == 0)
		return reply_document(connection, &status, "application/json", render_json);
	if (strcmp(url, "/healthz") == 0)
		return reply_health(connection, &status);
	return reply(connection, MHD_HTTP_NOT_FOUND, PLAIN_TEXT,
		     "not found; try /metrics, /status or /healthz\n");
}

static void admit_client(size_t listener)
{
	/* The library wants the peer's address, which nothing here uses. */
	const struct sockaddr peer = { .sa_family = AF_UNSPEC };
	int fd = clients_accept(listener);

	if (fd >= 0 && MHD_add_connection(server, fd, &peer, sizeof(peer)) == MHD_NO)
		clients_forget(fd);
	/* Closes the connection that made way, before another listener needs a descriptor. */
	MHD_run(server);
}

static void rest_if_over_allowance(void)
{
	static uint64_t period_start_ms, cpu_at_start_ms;
	uint64_t used_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID) - cpu_at_start_ms;

	if (used_ms >= CPU_ALLOWANCE_MS)
		poll(NULL, 0, (int)ms_until(period_start_ms + CPU_PERIOD_MS));
	if (!ms_until(period_start_ms + CPU_PERIOD_MS)) {
		period_start_ms = monotonic_ms();
		cpu_at_start_ms += used_ms;
	}
}

static void serve_what_comes(void)
{
	struct pollfd fds[MAX_LISTENERS + 1];
	uint64_t wait_ms = clients_prepare_poll(fds);
	MHD_UNSIGNED_LONG_LONG library_ms;

	fds[listener_count] = (struct pollfd){
		.fd = MHD_get_daemon_info(server, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
		.events = POLLIN,
	};
	if (MHD_get_timeout(server, &library_ms) == MHD_YES)
		wait_ms = MIN(wait_ms, library_ms);
	/* It fails if the limit on descriptors has been lowered below their number. */
	if (poll(fds, listener_count + 1, (int)MIN(wait_ms, INT32_MAX)) < 0)
		poll(NULL, 0, CPU_PERIOD_MS);

	for (size_t i = 0; i < listener_count; i++) {
		if (fds[i].revents)
			admit_client(i);
	}
	clients_expire();
	MHD_run(server);
}

static void *serve_for_ever(void *argument)
{
	for (;;) {
		serve_what_comes();
		rest_if_over_allowance();
	}
	return argument;
}

bool http_start(const int *listeners, size_t count, const char *sysfs)
{
	pthread_t thread;

	sysfs_path = sysfs;
	listener_count = count;
	clients_init(listeners, count);
	/*
	 * The library is handed connections, since its own accept() spins when descriptors run out.
	 * Its limit leaves room for dropped connections that are not yet closed.
	 */
	/* clang-format off */
	server = MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET, 0, NULL, NULL,
		on_request, NULL,
		MHD_OPTION_CONNECTION_LIMIT, 2U * MAX_LISTENERS * MAX_CLIENTS_PER_LISTENER,
		MHD_OPTION_CONNECTION_MEMORY_LIMIT, CLIENT_MEMORY,
		MHD_OPTION_NOTIFY_CONNECTION, on_connection, NULL,
		MHD_OPTION_END);
	/* clang-format on */
	if (!server || thread_start(&thread, serve_for_ever, NULL)) {
		log_error("cannot start the HTTP server: out of memory, files or threads");
		return false;
	}
	return true;
}
