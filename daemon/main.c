// SPDX-License-Identifier: MIT
/* fastrandd: start-up, signals, and what systemd is told. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/control.h"
#include "daemon/stats/listener.h"
#include "daemon/log.h"
#include "daemon/loop.h"
#include "daemon/config/options.h"
#include "daemon/seedd.h"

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

	sigaction(SIGHUP, &action, NULL);
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
}

static bool apply_config(void)
{
	if (seedd_configure(&config))
		return true;
	log_error("out of memory");
	return false;
}

static void reload(void)
{
	reload_asked = false;
	sd_notify(0, "RELOADING=1");
	status.reload_failed = !config_load(options.config, &config) || !apply_config();
	if (status.reload_failed)
		log_warning("keeping the running configuration");
	else
		log_info("configuration reloaded");
	sd_notify(0, "READY=1");
}

/* Pings the watchdog if it is time to, and returns when it next will be. */
static uint64_t tend_watchdog(void)
{
	static uint64_t next_ms;
	uint64_t timeout_us;

	if (ms_until(next_ms))
		return next_ms;
	if (sd_watchdog_enabled(0, &timeout_us) > 0) {
		sd_notify(0, "WATCHDOG=1");
		next_ms = monotonic_ms() + timeout_us / 1000 / 3 + 1;
	} else {
		next_ms = UINT64_MAX;
	}
	return next_ms;
}

static uint64_t gather_and_publish(void)
{
	uint64_t next_ms = seedd_run();

	seedd_describe(&status);
	status_publish(&status);
	return next_ms;
}

static bool run(void)
{
	while (!stop_asked) {
		uint64_t gather_ms, watchdog_ms;
		int err;

		if (reload_asked)
			reload();
		gather_ms = gather_and_publish();
		watchdog_ms = tend_watchdog();
		err = loop_wait(MIN(gather_ms, watchdog_ms));
		if (err) {
			log_error("the event loop failed: %s", strerror(-err));
			return false;
		}
	}
	return true;
}

/* @listeners holds the Unix socket already. */
static bool serve(int *listeners)
{
	bool ok;

	for (size_t i = 0; i < options.listen_count; i++) {
		listeners[1 + i] = listener_open_tcp(options.listen[i]);
		if (listeners[1 + i] < 0)
			return false;
	}
	/* Before anyone can ask, so that a daemon that is ready has fed the module. */
	gather_and_publish();
	if (!http_start(listeners, 1 + options.listen_count, options.sysfs))
		return false;

	sd_notify(0, "READY=1");
	ok = run();
	sd_notify(0, "STOPPING=1");
	http_stop();
	return ok;
}

int main(int argc, char **argv)
{
	int listeners[HTTP_MAX_LISTENERS], err;
	bool ok;

	options_parse(&options, argc, argv);
	if (!config_load(options.config, &config))
		return EXIT_USAGE;
	if (options.check_config) {
		config_print(&config, stdout);
		return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
	}

	if (!control_open(options.control))
		return EXIT_NO_MODULE;
	if (!apply_config())
		return EXIT_FAILURE;
	err = loop_init();
	if (err) {
		log_error("cannot start the event loop: %s", strerror(-err));
		return EXIT_FAILURE;
	}
	status.io_backend = loop_backend();
	catch_signals();
	listeners[0] = listener_open_unix(options.socket, control_group());
	if (listeners[0] < 0)
		return EXIT_FAILURE;

	ok = serve(listeners);
	seedd_stop();
	unlink(options.socket);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
