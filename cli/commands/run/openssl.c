// SPDX-License-Identifier: MIT
/*
 * dropin/openssl.cnf includes the caller's configuration and adds the provider. OpenSSL's own
 * parser first tells whether that would overrule a choice which the configuration has made.
 */
#include <errno.h>
#include <openssl/conf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands/run/run.h"
#include "cli/lazy.h"

#define LIBCRYPTO "libcrypto.so.3"
#define CRYPTO(function) LAZY(LIBCRYPTO, "libssl3", function)
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

/* Where OpenSSL's programs, and Node, find their first section, and what provider.cnf calls it. */
static const struct entry_point {
	const char *key, *usual_section, *random_section;
} entry_points[] = {
	{ "openssl_conf", "openssl_init", "fastrand_random" },
	{ "nodejs_conf", "nodejs_init", "fastrand_node_random" },
};

static CONF *configuration;

/* NULL after the last, or if there is no such section. */
static const CONF_VALUE *nth_line(const char *section, int index)
{
	const void *lines = CRYPTO(NCONF_get_section)(configuration, section);

	return lines ? CRYPTO(OPENSSL_sk_value)(lines, index) : NULL;
}

/* The value of the line whose key is @key, with or without a suffix. */
static const char *find_value(const char *section, const char *key)
{
	const CONF_VALUE *line;

	for (int i = 0; (line = nth_line(section, i)); i++) {
		if (strcspn(line->name, ".") == strlen(key) &&
		    !strncmp(line->name, key, strlen(key)))
			return line->value;
	}
	return NULL;
}

static const char *find_conflict(const char *section)
{
	const char *providers = find_value(section, "providers");
	bool activates_any = false, activates_default = false;
	const CONF_VALUE *line;

	if (find_value(section, "random"))
		return "chooses a random generator";
	for (int i = 0; providers && (line = nth_line(providers, i)); i++) {
		const char *name = find_value(line->value, "identity") ?: line->name;

		if (!strcmp(name, "fips"))
			return "names the FIPS provider";
		if (find_value(line->value, "activate")) {
			activates_any = true;
			activates_default |= !strcmp(name, "default");
		}
	}
	return activates_any && !activates_default ? "leaves out the default provider" : NULL;
}

/* Children may close every descriptor, so the file needs a name that outlasts this process. */
static char *write_to_cache(const char *name, const char *text)
{
	const char *home = getenv("HOME"), *cache = getenv("XDG_CACHE_HOME");
	char *folder, *path, *draft;
	bool written;
	int fd;

	if (!cache || *cache != '/')
		cache = format_text("%s/.cache", home && *home == '/' ? home : "/nonexistent");
	folder = format_text("%s/fastrand", cache);
	path = format_text("%s/%s.cnf", folder, name);
	draft = format_text("%s.XXXXXX", path);
	mkdir(cache, 0700);
	mkdir(folder, 0755);
	fd = mkstemp(draft);
	if (fd < 0)
		return NULL;
	written = dprintf(fd, "%s", text) >= 0 && !fchmod(fd, 0644);
	if (!close(fd) && written && !rename(draft, path))
		return path;
	unlink(draft);
	return NULL;
}

/* Sets *@wrapper to another file if the first sections have names that provider.cnf cannot know. */
static const char *check_configuration(const char *path, const char **wrapper)
{
	const char *file_name = "openssl", *text = "";

	for (size_t i = 0; i < sizeof(entry_points) / sizeof(*entry_points); i++) {
		const struct entry_point *entry = &entry_points[i];
		const char *section = find_value("default", entry->key) ?: entry->usual_section;
		const char *conflict = find_conflict(section);

		if (conflict)
			return format_text("'%s' %s", path, conflict);
		if (!strcmp(section, entry->usual_section))
			continue;
		if (!*section || section[strspn(section, NAME_CHARACTERS)])
			return format_text("'%s' gives %s an unusual name", path, entry->key);
		file_name = format_text("%s+%s=%s", file_name, entry->key, section);
		text = format_text("%s[%s]\nrandom.fastrand = %s\n"
				   "providers.fastrand = fastrand_providers\n",
				   text, section, entry->random_section);
	}
	if (!*text)
		return NULL;
	*wrapper = write_to_cache(
		file_name,
		format_text(".include ${ENV::FASTRAND_DROPIN_DIR}/openssl.cnf\n%s", text));
	return *wrapper ? NULL :
			  format_text("no file can be written to the cache folder: %s",
				      strerror(errno));
}

/* Returns NULL, or what is wrong with the file. */
static const char *load_configuration(const char *path)
{
	long line = 0;

	configuration = CRYPTO(NCONF_new)(NULL);
	if (configuration && CRYPTO(NCONF_load)(configuration, path, &line) > 0)
		return NULL;
	return line ? format_text("'%s' has an error in line %ld", path, line) :
		      format_text("'%s' cannot be read", path);
}

/* Node, for one, needs no libcrypto. Then only the system's file can be included, unread. */
static const char *enable_without_parser(const char *wrapper)
{
	const char *named = getenv("OPENSSL_CONF");

	if (named && strcmp(named, wrapper) != 0)
		return "reading OPENSSL_CONF takes " LIBCRYPTO;
	set_variable("OPENSSL_CONF", wrapper);
	return NULL;
}

const char *enable_provider(const char *folder)
{
	const char *wrapper = format_text("%s/openssl.cnf", folder), *path, *problem;

	set_variable("FASTRAND_DROPIN_DIR", folder);
	if (!lazy_is_installed(LIBCRYPTO))
		return enable_without_parser(wrapper);
	/* OpenSSL takes a missing file, or an empty name, for an empty configuration. */
	path = realpath(CRYPTO(CONF_get1_default_config_file)(), NULL) ?: "/dev/null";
	problem = load_configuration(path);
	if (problem || nth_line("fastrand_provider", 0)) /* or it is on already */
		return problem;
	problem = check_configuration(path, &wrapper);
	if (problem)
		return problem;
	set_variable("FASTRAND_OPENSSL_CONF", path);
	/* A program would drop the whole configuration, and might not say so. */
	if (load_configuration(wrapper))
		return format_text(
			"OpenSSL cannot include '%s'; does it begin with a byte order mark?", path);
	set_variable("OPENSSL_CONF", wrapper);
	return NULL;
}
