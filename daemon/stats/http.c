// SPDX-License-Identifier: MIT
/*
 * libmicrohttpd's own limits would let a client that trickles bytes hold a connection for hours,
 * and a few dozen such clients shut out the rest. So a connection gets one request and a fixed
 * time, and when a listener is full its oldest connection makes way. Each listener counts its own,
 * so that TCP clients cannot crowd out local ones.
 */
#include "daemon/stats/http.h"

#include <microhttpd.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/stats/metrics.h"
#include "daemon/stats/status.h"
#include "daemon/thread.h"

#define MAX_CLIENTS 32U
#define CLIENT_LIFETIME_MS 5000
#define CLIENT_MEMORY ((size_t)16 * 1024)
#define PLAIN_TEXT "text/plain; charset=utf-8"

struct client {
	struct MHD_Connection *connection;
	uint64_t deadline_ms;
};

struct server {
	struct MHD_Daemon *daemon;
	struct client clients[MAX_CLIENTS]; /* oldest first */
	size_t client_count;
};

static struct server servers[HTTP_MAX_LISTENERS];
static size_t server_count;
static const char *sysfs_path;
static pthread_t thread;
static int stop_fd;

static void forget_client(struct server *server, size_t index)
{
	server->client_count--;
	memmove(&server->clients[index], &server->clients[index + 1],
		(server->client_count - index) * sizeof(struct client));
}

/* The library sees the end of the stream, and closes the connection. */
static void drop_oldest(struct server *server)
{
	const union MHD_ConnectionInfo *info = MHD_get_connection_info(
		server->clients[0].connection, MHD_CONNECTION_INFO_CONNECTION_FD);

	shutdown(info->connect_fd, SHUT_RDWR);
	forget_client(server, 0);
}

static void on_connection(void *argument, struct MHD_Connection *connection, void **context,
			  enum MHD_ConnectionNotificationCode event)
{
	struct server *server = argument;

	(void)context;
	if (event == MHD_CONNECTION_NOTIFY_STARTED) {
		if (server->client_count == MAX_CLIENTS)
			drop_oldest(server);
		server->clients[server->client_count++] =
			(struct client){ connection, monotonic_ms() + CLIENT_LIFETIME_MS };
		return;
	}
	for (size_t i = 0; i < server->client_count; i++) {
		if (server->clients[i].connection == connection)
			forget_client(server, i);
	}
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
	const char *problem = status_problem(status);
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

/* Does what is ready. Returns how many milliseconds the rest can wait. */
static uint64_t run_server(struct server *server)
{
	MHD_UNSIGNED_LONG_LONG wait_ms;

	while (server->client_count && !ms_until(server->clients[0].deadline_ms))
		drop_oldest(server);
	MHD_run(server->daemon);

	if (MHD_get_timeout(server->daemon, &wait_ms) == MHD_NO)
		wait_ms = UINT64_MAX;
	return server->client_count ? MIN(wait_ms, ms_until(server->clients[0].deadline_ms)) :
				      wait_ms;
}

static void *serve(void *argument)
{
	struct pollfd fds[1 + HTTP_MAX_LISTENERS] = { { .fd = stop_fd, .events = POLLIN } };

	for (size_t i = 0; i < server_count; i++) {
		fds[1 + i].fd =
			MHD_get_daemon_info(servers[i].daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
		fds[1 + i].events = POLLIN;
	}
	while (!fds[0].revents) {
		uint64_t wait_ms = INT32_MAX;

		for (size_t i = 0; i < server_count; i++) {
			uint64_t server_ms = run_server(&servers[i]);

			wait_ms = MIN(wait_ms, server_ms);
		}
		poll(fds, 1 + server_count, (int)wait_ms);
	}
	return argument;
}

bool http_start(const int *listeners, size_t count, const char *sysfs)
{
	sysfs_path = sysfs;
	for (server_count = 0; server_count < count; server_count++) {
		struct server *server = &servers[server_count];

		/* The library's limit leaves room for dropped connections not yet closed. */
		/* clang-format off */
		server->daemon = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, on_request, NULL,
			MHD_OPTION_LISTEN_SOCKET, listeners[server_count],
			MHD_OPTION_CONNECTION_LIMIT, 2 * MAX_CLIENTS,
			MHD_OPTION_CONNECTION_MEMORY_LIMIT, CLIENT_MEMORY,
			MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
			MHD_OPTION_END);
		/* clang-format on */
		if (!server->daemon)
			break;
	}
	stop_fd = eventfd(0, EFD_CLOEXEC);
	if (server_count < count || stop_fd < 0 || thread_start(&thread, serve, NULL)) {
		log_error("cannot start the HTTP server: out of memory, files or threads");
		return false;
	}
	return true;
}

void http_stop(void)
{
	eventfd_write(stop_fd, 1);
	pthread_join(thread, NULL);
	for (size_t i = 0; i < server_count; i++)
		MHD_stop_daemon(servers[i].daemon);
}
