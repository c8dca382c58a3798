// SPDX-License-Identifier: MIT
/* What a program's file tells of whether the loader will preload anything into it. */
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/commands/run/run.h"

#define OWN_CLASS (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32)
#define MAX_INTERPRETERS 4 /* as many as the kernel follows */
#define NOTES_SIZE 1024

static const char *search_path(const char *name)
{
	char *folders = format_text("%s", getenv("PATH") ?: "/bin:/usr/bin"), *folder;

	while (!strchr(name, '/') && (folder = strsep(&folders, ":"))) {
		const char *path = format_text("%s/%s", *folder ? folder : ".", name);
		struct stat file;

		if (!access(path, X_OK) && !stat(path, &file) && S_ISREG(file.st_mode))
			return path;
	}
	return name;
}

static bool gains_privilege(const char *path)
{
	struct stat file;

	return !stat(path, &file) &&
	       ((file.st_mode & S_ISUID && file.st_uid != getuid()) ||
		(file.st_mode & S_ISGID && file.st_gid != getgid()) ||
		(getuid() && getxattr(path, "security.capability", NULL, 0) > 0));
}

/* Go's linker leaves a note of type 4, the build's ID, under the name "Go". */
static bool has_go_note(int fd, const ElfW(Phdr) * segment)
{
	const struct {
		uint32_t type;
		char name[4];
	} mark = { 4, "Go" };
	char notes[NOTES_SIZE];
	size_t size = segment->p_filesz < sizeof(notes) ? segment->p_filesz : sizeof(notes);
	ssize_t got = pread(fd, notes, size, (off_t)segment->p_offset);

	return got > 0 && memmem(notes, (size_t)got, &mark, sizeof(mark));
}

static const char *inspect_elf(int fd)
{
	bool is_dynamic = false;
	ElfW(Ehdr) header;
	ElfW(Phdr) segment;

	if (pread(fd, &header, sizeof(header), 0) != sizeof(header) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
		return NULL;
	if (header.e_ident[EI_CLASS] != OWN_CLASS)
		return "is built for another word size";
	for (size_t i = 0; i < header.e_phnum; i++) {
		off_t offset = (off_t)(header.e_phoff + i * sizeof(segment));

		if (pread(fd, &segment, sizeof(segment), offset) != sizeof(segment))
			return NULL;
		if (segment.p_type == PT_NOTE && has_go_note(fd, &segment))
			return "is a Go program, and Go asks the kernel directly";
		is_dynamic |= segment.p_type == PT_INTERP;
	}
	return is_dynamic ? NULL : "is statically linked";
}

static const char *find_interpreter(int fd)
{
	char line[256] = "", *start = line + 2;

	if (pread(fd, line, sizeof(line) - 1, 0) < 2 || strncmp(line, "#!", 2) != 0)
		return NULL;
	start += strspn(start, " \t");
	return format_text("%.*s", (int)strcspn(start, " \t\n"), start);
}

const char *find_obstacle(const char *name)
{
	const char *path = search_path(name);

	for (int depth = 0; path && depth <= MAX_INTERPRETERS; depth++) {
		int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
		const char *interpreter = find_interpreter(fd), *obstacle = inspect_elf(fd);

		if (fd >= 0)
			close(fd);
		if (!interpreter && gains_privilege(path))
			obstacle =
				"is set-user-ID or otherwise gains privilege, so it ignores the environment";
		if (obstacle)
			return format_text("'%s' %s", path, obstacle);
		path = interpreter;
	}
	return NULL;
}
