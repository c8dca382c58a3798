// SPDX-License-Identifier: MIT
#include "daemon/config/options.h"

#include <getopt.h>
#include <grp.h>
#include <stdlib.h>

#include "daemon/config/config.h"
#include "daemon/log.h"
#include "daemon/config/value.h"
#include "fastrand_ioctl.h"

#define DEFAULT_SOCKET "/run/fastrand/fastrandd.sock"
#define DEFAULT_STATS_GROUP "fastrand-stats"
#define DEFAULT_SELFTEST_INTERVAL_MS (3600 * 1000ULL)
#define SEE_HELP "; see fastrandd --help"

enum {
	CHECK_CONFIG = 256,
	CONTROL,
	LISTEN,
	SELFTEST_INTERVAL,
	SOCKET,
	STATS_GROUP,
	SYSFS
};

static const struct option known[] = {
	{ "check-config", no_argument, NULL, CHECK_CONFIG },
	{ "config", required_argument, NULL, 'c' },
	{ "control", required_argument, NULL, CONTROL },
	{ "help", no_argument, NULL, 'h' },
	{ "listen", required_argument, NULL, LISTEN },
	{ "selftest-interval", required_argument, NULL, SELFTEST_INTERVAL },
	{ "socket", required_argument, NULL, SOCKET },
	{ "stats-group", required_argument, NULL, STATS_GROUP },
	{ "sysfs", required_argument, NULL, SYSFS },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

static const char usage[] =
	"Usage: fastrandd [OPTION]...\n"
	"       fastrandd --check-config [FILE]\n"
	"Feeds tested entropy to the fastrand module, and serves its statistics.\n"
	"\n"
	"  -c, --config FILE          configuration (" CONFIG_DEFAULT_PATH ")\n"
	"      --check-config         print the effective settings and exit\n"
	"      --listen ADDRESS:PORT  serve statistics over TCP too; may be repeated\n"
	"      --socket PATH          Unix socket (" DEFAULT_SOCKET ")\n"
	"      --stats-group NAME     who else may use it (" DEFAULT_STATS_GROUP ")\n"
	"      --selftest-interval DURATION\n"
	"                             time between the module's self-tests (1h)\n"
	"      --control PATH         control node (" FASTRAND_CONTROL_PATH ")\n"
	"      --sysfs DIR            where sysfs is mounted (/sys)\n"
	"  -h, --help                 print this and exit\n"
	"  -V, --version              print the version and exit\n";

static bool add_listener(struct options *options, const char *text)
{
	union inet_address address;
	const char *problem = value_parse_address(text, &address);

	if (options->listen_count == ARRAY_SIZE(options->listen))
		problem = "too many addresses";
	if (problem)
		log_error("--listen %s: %s", text, problem);
	else
		options->listen[options->listen_count++] = text;
	return !problem;
}

static bool set_selftest_interval(struct options *options, const char *text)
{
	const char *problem = value_parse_duration(text, &options->selftest_interval_ms);

	if (problem)
		log_error("--selftest-interval %s: %s", text, problem);
	return !problem;
}

/* @name is NULL for the default group, which need not exist. */
static bool set_stats_group(struct options *options, const char *name)
{
	const struct group *group = getgrnam(name ?: DEFAULT_STATS_GROUP);

	options->stats_group = group ? group->gr_gid : NO_GROUP;
	if (!group && name)
		log_error("--stats-group %s: there is no such group", name);
	return group || !name;
}

void options_parse(struct options *options, int argc, char **argv)
{
	const char *stats_group = NULL;
	int option;

	*options = (struct options){ .sysfs = "/sys",
				     .socket = DEFAULT_SOCKET,
				     .selftest_interval_ms = DEFAULT_SELFTEST_INTERVAL_MS };
	while ((option = getopt_long(argc, argv, ":c:hV", known, NULL)) != -1) {
		switch (option) {
		case 'c':
			options->config = optarg;
			break;
		case CHECK_CONFIG:
			options->check_config = true;
			break;
		case CONTROL:
			options->control = optarg;
			break;
		case LISTEN:
			if (!add_listener(options, optarg))
				exit(EXIT_USAGE);
			break;
		case SELFTEST_INTERVAL:
			if (!set_selftest_interval(options, optarg))
				exit(EXIT_USAGE);
			break;
		case SOCKET:
			options->socket = optarg;
			break;
		case STATS_GROUP:
			stats_group = optarg;
			break;
		case SYSFS:
			options->sysfs = optarg;
			break;
		case 'h':
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		case 'V':
			puts("fastrandd " FASTRAND_VERSION);
			exit(EXIT_SUCCESS);
		case ':':
			log_error("%s needs a value" SEE_HELP, argv[optind - 1]);
			exit(EXIT_USAGE);
		default:
			if (optopt > 0 && optopt < CHECK_CONFIG)
				log_error("bad option -%c" SEE_HELP, optopt);
			else
				log_error("bad option %s" SEE_HELP, argv[optind - 1]);
			exit(EXIT_USAGE);
		}
	}
	if (optind < argc && options->check_config && !options->config)
		options->config = argv[optind++];
	if (optind < argc) {
		log_error("unexpected argument %s" SEE_HELP, argv[optind]);
		exit(EXIT_USAGE);
	}
	if (!set_stats_group(options, stats_group))
		exit(EXIT_USAGE);
}
