// SPDX-License-Identifier: MIT
/*
 * fastrandd: start-up, signals and shutdown. Once it runs, the main thread waits in loop_wait() and
 * nowhere else, so nothing outside can hold up a feed or the exit.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/config/options.h"
#include "daemon/control.h"
#include "daemon/log.h"
#include "daemon/loop.h"
#include "daemon/notify.h"
#include "daemon/seedd.h"
#include "daemon/selftest.h"
#include "daemon/stats/http.h"
#include "daemon/stats/listener.h"

/* How long the last messages may wait for their readers. */
#define DRAIN_MS 1000

static volatile sig_atomic_t stop_asked, reload_asked;
static struct options options;
static struct config config;
static struct status status;

static void on_signal(int signal)
{
	if (signal == SIGHUP)
		reload_asked = true;
	else
		stop_asked = true;
	loop_wake();
}

static void catch_signals(void)
{
	const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
	sigset_t none;

	sigaction(SIGHUP, &action, NULL);
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	/* The mask is inherited. */
	sigemptyset(&none);
	pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static bool apply_config(void)
{
	if (seedd_configure(&config))
		return true;
	log_error("out of memory");
	return false;
}

/* On a thread, since the file system may hang. Nothing else uses @config meanwhile. */
static ssize_t load_config(struct loop_request *request)
{
	(void)request;
	return config_load(options.config, &config);
}

static void finish_reload(void *owner, ssize_t loaded)
{
	(void)owner;
	status.reload_failed = !loaded || !apply_config();
	if (status.reload_failed)
		log_warning("keeping the running configuration");
	else
		log_info("configuration reloaded");
	notify_post("READY=1");
}

/* A signal that comes during a reload is served after it. */
static void reload_if_asked(void)
{
	static struct loop_request request = { .done = finish_reload };
	int err;

	if (!reload_asked || request.pending)
		return;
	reload_asked = false;
	notify_post("RELOADING=1");
	err = loop_call(&request, load_config);
	if (err) {
		log_error("cannot reload: %s", strerror(-err));
		finish_reload(NULL, false);
	}
}

/* Returns when more will be due. */
static uint64_t start_due_work(void)
{
	uint64_t gather_ms = seedd_run();
	uint64_t selftest_ms = selftest_run(options.selftest_interval_ms);

	seedd_describe(&status);
	status.selftest = *selftest_status();
	status_publish(&status);
	return MIN(gather_ms, selftest_ms);
}

static bool run_until_stopped(void)
{
	while (!stop_asked) {
		uint64_t work_ms, watchdog_ms;
		int err;

		reload_if_asked();
		work_ms = start_due_work();
		watchdog_ms = notify_watchdog();
		err = loop_wait(MIN(work_ms, watchdog_ms));
		if (err) {
			log_error("the event loop failed: %s", strerror(-err));
			return false;
		}
	}
	return true;
}

/* @listeners holds the Unix socket already. */
static bool serve_and_feed(int *listeners)
{
	bool ok;

	for (size_t i = 0; i < options.listen_count; i++) {
		listeners[1 + i] = listener_open_tcp(options.listen[i]);
		if (listeners[1 + i] < 0)
			return false;
	}
	/* Before anyone can ask, so that a daemon that is ready has fed the module. */
	start_due_work();
	if (!http_start(listeners, 1 + options.listen_count, options.sysfs))
		return false;

	notify_post("READY=1");
	ok = run_until_stopped();
	notify_post("STOPPING=1");
	return ok;
}

static int run_daemon(void)
{
	int listeners[MAX_LISTENERS], err;
	bool ok;

	if (!control_open(options.control))
		return EXIT_NO_MODULE;
	if (!apply_config())
		return EXIT_FAILURE;
	err = loop_init() ?: log_start_thread() ?: notify_start_thread();
	if (err) {
		log_error("cannot start the event loop: %s", strerror(-err));
		return EXIT_FAILURE;
	}
	loop_log_limits();
	status.io_backend = loop_backend();
	catch_signals();
	listeners[0] = listener_open_unix(options.socket, control_group(), options.stats_group);
	if (listeners[0] < 0)
		return EXIT_FAILURE;

	ok = serve_and_feed(listeners);
	seedd_stop();
	unlink(options.socket);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	uint64_t deadline_ms;
	int exit_status;

	log_init();
	options_parse(&options, argc, argv);
	if (!config_load(options.config, &config))
		return EXIT_USAGE;
	if (options.check_config) {
		config_print(&config, stdout);
		return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
	}

	exit_status = run_daemon();
	deadline_ms = monotonic_ms() + DRAIN_MS;
	notify_drain(deadline_ms);
	log_drain(deadline_ms);
	return exit_status;
}
