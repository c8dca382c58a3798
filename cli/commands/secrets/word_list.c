// SPDX-License-Identifier: MIT
#include "cli/commands/secrets/word_list.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/secrets/word.h"
#include "cli/input.h"
#include "cli/message.h"
#include "cli/text.h"

#define MAX_LIST_MIB 64
#define DICTIONARY "/usr/share/dict/words"
#define SIGNED_MESSAGE "-----BEGIN PGP SIGNED MESSAGE-----"
#define SIGNATURE "-----BEGIN PGP SIGNATURE-----"

/* Lists that are made for passphrases come first. */
static const char *const system_lists[] = {
	"/usr/lib/python3/dist-packages/xkcdpass/static/eff-long",
	"/usr/lib/python3/dist-packages/diceware/wordlists/wordlist_en_eff.txt",
	"/usr/share/keepassxc/wordlists/eff_large.wordlist",
	DICTIONARY,
};

static struct input file = { .role = "the word list" };
static struct buffer text, found;

static const char *find_system_list(void)
{
	for (size_t i = 0; i < sizeof(system_lists) / sizeof(*system_lists); i++) {
		if (!access(system_lists[i], R_OK))
			return system_lists[i];
	}
	fail("the system has no word list; give --word-list, or install one (on Debian: sudo apt install wamerican)");
}

/* Returns the next line without its ending, which may be LF, CRLF or CR. */
static char *take_line(char **rest)
{
	char *line = *rest, *end = line + strcspn(line, "\r\n");

	*rest = end + (end[0] == '\r' && end[1] == '\n') + !!end[0];
	*end = '\0';
	return line;
}

/* A dictionary also has names, possessives and words that nobody would want to type. */
static bool is_plain_word(const char *word)
{
	size_t len = strspn(word, "abcdefghijklmnopqrstuvwxyz");

	return !word[len] && len >= 3 && len <= 9;
}

/*
 * Gives each line an entry, which is empty if it holds nothing. The original Diceware list comes as
 * a signed message, whose header ends at an empty line.
 */
static void find_entries(char *rest)
{
	bool is_signed = !strncmp(rest, SIGNED_MESSAGE, strlen(SIGNED_MESSAGE));
	bool in_header = is_signed;

	while (*rest) {
		char *entry = word_strip(take_line(&rest));

		if (is_signed && !strcmp(entry, SIGNATURE))
			break;
		in_header &= !!*entry;
		if (in_header)
			*entry = '\0';
		*(char **)buffer_extend(&found, sizeof(entry)) = entry;
	}
}

/* By most entries, since a few words of a plain list may hold a comma or a quote. */
static bool is_csv(char *const *entries, size_t count)
{
	size_t filled = 0, rows = 0;

	for (size_t i = 0; i < count; i++) {
		filled += !!*entries[i];
		rows += !!strpbrk(entries[i], ",;\"");
	}
	return rows > filled / 2;
}

/* Moves the usable words to the front of the entries, and returns their number. */
static size_t find_words(bool only_plain)
{
	size_t count = found.len / sizeof(char *), kept = 0, left_out = 0, first_line = 0;
	char **entries = (char **)found.data;
	bool has_cells = is_csv(entries, count);

	for (size_t i = 0; i < count; i++) {
		char *word = entries[i];

		if (only_plain && !is_plain_word(word))
			continue;
		if (!word_is_utf8(word))
			fail("line %zu of '%s' is not UTF-8: '%s'", i + 1, file.name, word);
		if (has_cells)
			word = word_in_row(word);
		if (!word || !word_can_be_typed(word))
			first_line = left_out++ ? first_line : i + 1;
		else if (*word)
			entries[kept++] = word;
	}
	if (left_out)
		warning("left out %zu of the %zu entries of '%s', the first on line %zu, for holding several words or a character that cannot be seen or typed",
			left_out, kept + left_out, file.name, first_line);
	return kept;
}

static int compare_words(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct word_list word_list_load(const char *path)
{
	struct word_list list = { 0 };
	size_t total;

	input_claim(&file, path ? path : find_system_list());
	input_protect(&file);
	input_load(&file, &text, MAX_LIST_MIB);
	input_refuse_wide_text(&file, text.data, text.len);
	if (memchr(text.data, '\0', text.len))
		fail("'%s' holds a NUL byte, so it is not UTF-8 text", file.name);
	*(char *)buffer_extend(&text, 1) = '\0';
	find_entries((char *)text.data + text_bom_length(text.data, text.len));
	total = find_words(!path && !strcmp(file.path, DICTIONARY));

	list.words = (const char **)found.data;
	if (total)
		qsort(list.words, total, sizeof(*list.words), compare_words);
	for (size_t i = 0; i < total; i++) {
		if (!list.count || strcmp(list.words[i], list.words[list.count - 1]) != 0)
			list.words[list.count++] = list.words[i];
		if (strlen(list.words[i]) > list.longest)
			list.longest = strlen(list.words[i]);
	}
	if (list.count < 2)
		fail("'%s' has fewer than two different words", file.name);
	return list;
}
