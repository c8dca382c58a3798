// SPDX-License-Identifier: MIT
#include "cli/commands/secrets/word_list.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/input.h"
#include "cli/message.h"
#include "cli/text.h"
#include "common/escape.h"

#define MAX_LIST_MIB 64
#define BLANKS " \t"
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

/* A roll of the dice, as in "11111 abacus" or "1-1-1 abacus", is no part of the word. */
static char *strip_line(char *line)
{
	size_t len = strlen(line), number_len;

	while (len && strchr(BLANKS, line[len - 1]))
		line[--len] = '\0';
	line += strspn(line, BLANKS);
	if (line[0] == '#' && strpbrk(line, BLANKS))
		return line + strlen(line);
	number_len = line[0] >= '0' && line[0] <= '9' ? strspn(line, "0123456789-.") : 0;
	if (number_len && strspn(line + number_len, BLANKS))
		line += number_len + strspn(line + number_len, BLANKS);
	return line;
}

static void check_word(const char *word, size_t number)
{
	if (strpbrk(word, BLANKS))
		fail("line %zu of '%s' holds more than one word: '%s'", number, file.name, word);
	for (size_t at = 0, len; word[at]; at += len) {
		len = text_printable_length(word + at);
		if (!len)
			fail("line %zu of '%s' is not printable UTF-8: '%s'", number, file.name,
			     word);
	}
}

/* A dictionary also has names, possessives and words that nobody would want to type. */
static bool is_plain_word(const char *word)
{
	size_t len = strspn(word, "abcdefghijklmnopqrstuvwxyz");

	return !word[len] && len >= 3 && len <= 9;
}

/* The original Diceware list comes as a signed message, whose header ends at an empty line. */
static void find_words(char *rest, bool only_plain)
{
	bool is_signed = !strncmp(rest, SIGNED_MESSAGE, strlen(SIGNED_MESSAGE));
	bool in_header = is_signed;

	for (size_t number = 1; *rest; number++) {
		const char *word = strip_line(take_line(&rest));

		if (is_signed && !strcmp(word, SIGNATURE))
			break;
		in_header &= !!*word;
		if (!*word || in_header || (only_plain && !is_plain_word(word)))
			continue;
		check_word(word, number);
		*(const char **)buffer_extend(&found, sizeof(word)) = word;
	}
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
	find_words((char *)text.data + text_bom_length(text.data, text.len),
		   !path && !strcmp(file.path, DICTIONARY));

	list.words = (const char **)found.data;
	total = found.len / sizeof(*list.words);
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
