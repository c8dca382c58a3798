// SPDX-License-Identifier: MIT
/*
 * getopt_long() is not used: it takes "-5" for an option, and accepts abbreviations, which any
 * option added later could break.
 */
#include "cli/command.h"

#include <inttypes.h>
#include <string.h>

#include "cli/message.h"
#include "cli/parse.h"
#include "cli/spelling.h"

#define HELP_COLUMN 30

static struct flag help_flag = { "help", 'h', NULL, "Show this help", NULL };

static bool is_option(const char *word)
{
	return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

/* What follows the hyphens of @word, up to any '=', against the long options. */
static struct spelling spell_option(const struct command *command, const char *word)
{
	const char *name = word + strspn(word, "-");
	struct spelling spelling = { .word = name, .len = strcspn(name, "=") };

	for (struct flag *const *flag = command->flags; *flag; flag++)
		spelling_consider(&spelling, (*flag)->name);
	spelling_consider(&spelling, help_flag.name);
	return spelling;
}

/* Shows only the first @len characters of @option: what follows them may be a seed. */
static _Noreturn void refuse_option(const struct command *command, const char *option, size_t len,
				    const char *nearest)
{
	if (nearest)
		fail_usage("%s has no option '%.*s'; did you mean '--%s'?", command->name, (int)len,
			   option, nearest);
	fail_usage("%s has no option '%.*s'; see 'fastrand %s --help'", command->name, (int)len,
		   option, command->name);
}

/* Whether the first @len characters of @option are "--name" or "-l". */
static bool names_flag(const char *option, size_t len, const struct flag *flag)
{
	if (option[1] != '-')
		return option[1] == flag->letter;
	return len - 2 == strlen(flag->name) && !strncmp(option + 2, flag->name, len - 2);
}

/* @word is the whole argument that @option comes from. */
static struct flag *find_flag(const struct command *command, const char *option, size_t len,
			      const char *word)
{
	for (struct flag *const *flag = command->flags; *flag; flag++) {
		if (names_flag(option, len, *flag))
			return *flag;
	}
	if (names_flag(option, len, &help_flag))
		return &help_flag;
	refuse_option(command, option, len, spell_option(command, word).nearest);
}

/* The value is @attached, or else the next word. Returns the last word used. */
static char **set_flag(const struct command *command, struct flag *flag, char *attached,
		       char **word)
{
	char *value;

	if (!flag->argument) {
		flag->value = *word;
		return word;
	}
	value = attached ? attached : *++word;
	if (!value)
		fail_usage("--%s needs a value: %s", flag->name, flag->argument);
	if (flag->value)
		value = command->choose_value ? command->choose_value(flag, value) : NULL;
	if (!value)
		fail_usage("--%s is given twice", flag->name);
	flag->value = value;
	return word;
}

/* Takes "--name", "--name=value" or "--name value". Returns the last word used. */
static char **take_long_option(const struct command *command, char **word)
{
	size_t len = strcspn(*word, "=");
	struct flag *flag = find_flag(command, *word, len, *word);
	char *attached = (*word)[len] ? *word + len + 1 : NULL;

	if (attached && !flag->argument)
		fail_usage("--%s takes no value", flag->name);
	return set_flag(command, flag, attached, word);
}

/* Takes "-q", "-n5", "-n 5" or "-qn5". Returns the last word used. */
static char **take_short_options(const struct command *command, char **word)
{
	struct spelling spelling = spell_option(command, *word);

	/* Read letter by letter, "-output x" would empty a file named "utput". */
	if (spelling.nearest && !spelling.distance)
		refuse_option(command, *word, spelling.len + 1, spelling.nearest);
	for (char *letter = *word + 1; *letter; letter++) {
		struct flag *flag = find_flag(command, (char[]){ '-', *letter, '\0' }, 2, *word);

		if (flag->argument)
			return set_flag(command, flag, letter[1] ? letter + 1 : NULL, word);
		flag->value = *word;
	}
	return word;
}

static void refuse_if_left_out(const struct command *command)
{
	if (!command->flags)
		command->run(NULL);
}

void command_run(const struct command *command, char **words)
{
	char **operands = words; /* gathered in place, behind the word being read */
	bool options_ended = false;
	int count = 0;

	refuse_if_left_out(command);
	for (char **word = words; *word && !help_flag.value; word++) {
		if (options_ended || !is_option(*word)) {
			operands[count++] = *word;
			options_ended |= command->options_first;
		} else if (!strcmp(*word, "--")) {
			options_ended = true;
		} else if ((*word)[1] == '-') {
			word = take_long_option(command, word);
		} else {
			word = take_short_options(command, word);
		}
	}
	operands[count] = NULL;
	if (help_flag.value)
		command_print_help(command);
	else if (count < command->min_operands || count > command->max_operands)
		fail_usage("too %s operands; usage: fastrand %s [OPTION]...%s",
			   count < command->min_operands ? "few" : "many", command->name,
			   command->operands);
	else
		command->run(operands);
}

static void print_flag(const struct flag *flag)
{
	int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");

	width += printf("--%s %s", flag->name, flag->argument ? flag->argument : "");
	printf("%*s", HELP_COLUMN - width, "");
	for (const char *c = flag->help; *c; c++)
		printf("%c%*s", *c, *c == '\n' ? HELP_COLUMN : 0, "");
	putchar('\n');
}

void command_print_help(const struct command *command)
{
	refuse_if_left_out(command);
	printf("Usage: fastrand %s [OPTION]...%s\n\n%s.\n%s\nOptions:\n", command->name,
	       command->operands, command->summary, command->details);
	for (struct flag *const *flag = command->flags; *flag; flag++)
		print_flag(*flag);
	print_flag(&help_flag);
	printf("\nExamples:\n%s", command->examples);
}

uint64_t size_argument(const char *name, const char *text, uint64_t min, uint64_t max)
{
	uint64_t size;
	const char *problem = parse_size(text, &size);

	if (problem)
		fail_usage("%s '%s' %s", name, text, problem);
	if (size < min || size > max)
		fail_usage("%s '%s' is out of range: it must be from %" PRIu64 " to %" PRIu64, name,
			   text, min, max);
	return size;
}
