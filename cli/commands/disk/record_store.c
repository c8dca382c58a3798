// SPDX-License-Identifier: MIT
#include "cli/commands/disk/record_store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/disk/paths.h"
#include "cli/descriptor.h"
#include "cli/draft.h"
#include "cli/message.h"

/* Enough for a record on a volume of large clusters. */
#define RESERVED_ROOM (1 << 20)

static int reserved_fd = -1;

/* Number 0 is @path itself, and the others are the earlier records, as cp --backup names them. */
static bool name_version(char version[PATH_MAX], const char *path, unsigned int number)
{
	return snprintf(version, PATH_MAX, number ? "%s.~%u~" : "%s", path, number) < PATH_MAX;
}

static bool is_regular_file(const char *path)
{
	struct stat file;

	return !stat(path, &file) && S_ISREG(file.st_mode);
}

/* A file may be copied or its volume moved, so only a disk's serial number rules a record out. */
static bool are_other_disks(const struct record *one, const struct record *other)
{
	return one->disk_size && other->disk_size && one->serial && other->serial &&
	       strcmp(one->serial, other->serial) != 0;
}

/* Returns NULL if the record is of @wanted's seed, and may be of its target. */
static const char *mismatch(const struct record *record, const struct record *wanted)
{
	if (strcmp(record->seed_id, wanted->seed_id) != 0)
		return "it records another seed, or the seed has been edited";
	if (are_other_disks(record, wanted))
		return "it records a disk with another serial number";
	return NULL;
}

/* The cards that take turns in one reader share its path and serial number, but seldom a size. */
static bool names_target(const struct record *record, const struct record *wanted)
{
	return !strcmp(record->target_path, wanted->target_path) &&
	       record->disk_size == wanted->disk_size;
}

/* One seed may serve many targets, so a record of this very target comes before any other. */
static void search_versions(struct record *best, const char *path, const struct record *wanted)
{
	struct record each;

	for (unsigned int number = 0; name_version(each.path, path, number); number++) {
		bool exists = is_regular_file(each.path);

		if (!exists && number)
			return;
		if (!exists || record_read(&each) || mismatch(&each, wanted))
			continue;
		if (!best->path[0] || (names_target(&each, wanted) && !names_target(best, wanted)))
			*best = each;
	}
}

static bool is_the_target(const char *path, const struct job *job)
{
	struct stat file;

	return !stat(path, &file) && same_file(&file, &job->target.file);
}

static void explain_unused(struct record *record, const struct record *wanted)
{
	const char *problem = record_read(record);

	if (problem)
		fail("cannot read the record '%s': %s; remove it to verify without one",
		     record->path, problem);
	warning("'%s' is not used: %s", record->path, mismatch(record, wanted));
}

bool record_find(struct record *record, const struct job *job, bool is_needed)
{
	struct record wanted = { .seed_id = job->seed_id }, by_target, by_seed;

	record->path[0] = '\0';
	if (!RECORDS_ARE_KEPT)
		return false;
	record_describe_target(&wanted, &job->target);
	record_path_by_target(by_target.path, &job->target, job->seed_path);
	record_path_by_seed(by_seed.path, &job->target, job->seed_path);
	search_versions(record, by_target.path, &wanted);
	search_versions(record, by_seed.path, &wanted);
	if (!record->path[0] && is_needed) {
		struct record *nearest = is_regular_file(by_seed.path) ? &by_seed : &by_target;

		if (is_regular_file(nearest->path) && !is_the_target(nearest->path, job))
			explain_unused(nearest, &wanted);
	}
	return record->path[0];
}

void record_supply_options(const struct record *record)
{
	if (!algorithm_flag.value)
		algorithm_flag.value = (char *)record->algorithm;
	if (!personalization_flag.value && record->personalization && record->personalization[0])
		personalization_flag.value = (char *)record->personalization;
}

bool record_has_stream(const struct record *record, const struct job *job)
{
	const char *given = personalization_flag.value ? personalization_flag.value : "";

	return !strcmp(fastrand_algorithm_find(record->algorithm), job->algorithm) &&
	       (!record->personalization || !strcmp(record->personalization, given));
}

int record_save(struct record *record)
{
	const char *draft = NULL;
	int fd, error = 0;
	FILE *file;

	if (!record->path[0])
		return 0;
	fd = draft_create(folder_of(record->path).text);
	file = fd < 0 ? NULL : fdopen(fd, "w");
	if (!file)
		return -errno;
	if (record_print(record, file) && !fflush(file) && !fsync(fd))
		draft = draft_keep();
	if (!draft || rename(draft, record->path))
		error = -errno;
	fclose(file);
	if (!draft)
		draft_remove();
	else if (error)
		unlink(draft);
	else
		sync_folder_of(record->path);
	return error;
}

/* The record of another fill may be all that shows a wipe, so it is renamed and not replaced. */
static int set_aside(const char *path)
{
	char version[PATH_MAX];
	struct stat file;

	if (lstat(path, &file))
		return 0;
	for (unsigned int number = 1; name_version(version, path, number); number++) {
		if (lstat(version, &file))
			return rename(path, version) ? -errno : 0;
	}
	return -ENAMETOOLONG;
}

static int choose_file(struct record *record, const struct job *job, bool seed_is_new)
{
	struct stat named, seed;
	struct record earlier;

	if (record_find(&earlier, job, false) && names_target(&earlier, record)) {
		memcpy(record->path, earlier.path, sizeof(record->path));
		return 0;
	}
	(seed_is_new ? record_path_by_seed : record_path_by_target)(record->path, &job->target,
								    job->seed_path);
	if (!record->path[0])
		return -ENAMETOOLONG;
	if (stat(record->path, &named))
		return 0;
	if (!S_ISREG(named.st_mode) || is_the_target(record->path, job) ||
	    (job->seed_path && !stat(job->seed_path, &seed) && same_file(&named, &seed)))
		return -EEXIST;
	return set_aside(record->path);
}

/* The record may lie on the volume that is about to be full, and its last save needs room. */
static void reserve_room(const struct record *record, const struct target *target)
{
	char path[PATH_MAX + sizeof("/.fastrand-XXXXXX")];
	struct stat file;

	if (!target->is_folder || stat(record->path, &file) || file.st_dev != target->file.st_dev)
		return;
	snprintf(path, sizeof(path), "%s/.fastrand-XXXXXX", folder_of(record->path).text);
	reserved_fd = mkostemp(path, O_CLOEXEC);
	if (reserved_fd < 0)
		return;
	unlink(path);
	posix_fallocate(reserved_fd, 0, RESERVED_ROOM);
}

void record_keep(struct record *record, const struct job *job, bool seed_is_new)
{
	int error = 0;

	if (!RECORDS_ARE_KEPT)
		return;
	record_describe_target(record, &job->target);
	if (!record->path[0])
		error = choose_file(record, job, seed_is_new);
	if (!error) {
		error = record_save(record);
		/* An earlier fill's record must not pass for this one's. */
		if (error && record->reached == record->start)
			unlink(record->path);
	}
	if (!error) {
		reserve_room(record, &job->target);
		return;
	}
	warning("cannot keep a record in '%s': %s; verify will not know the size written",
		record->path, strerror(-error));
	record->path[0] = '\0';
}

void record_close(struct record *record)
{
	int error;

	if (reserved_fd >= 0) {
		close(reserved_fd);
		/* A journalling file system frees the blocks only when it commits. */
		sync_folder_of(record->path);
	}
	error = record_save(record);
	if (error)
		warning("cannot update '%s', which so tells of less than was written: %s",
			record->path, strerror(-error));
}
