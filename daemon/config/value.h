/* SPDX-License-Identifier: MIT */
/* The values of settings. Pure functions: a parser returns NULL, or why it refuses the text. */
#ifndef DAEMON_VALUE_H
#define DAEMON_VALUE_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

/* Entropy is kept in billionths of a bit, so that decimal settings give exact cutoffs. */
#define NANOBITS_PER_BIT 1000000000ULL

#define VALUE_TEXT_SIZE 32
#define BLANKS " \t"

union inet_address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/* "30" (seconds), "1.5 h" or "1min 30s"; from 1 ms to 7 days. */
const char *value_parse_duration(const char *text, uint64_t *ms);
/* "7.5" or "1 bit"; from 0.001 to 8. Digits past the ninth decimal are dropped. */
const char *value_parse_entropy(const char *text, uint64_t *nanobits);
/* 1 to 8. */
const char *value_parse_sample_bits(const char *text, unsigned int *bits);
const char *value_parse_bool(const char *text, bool *value);
/* "127.0.0.1:9100" or "[::1]:9100". */
const char *value_parse_address(const char *text, union inet_address *address);
/* Strips quotes and a trailing comment from @text, in place. */
const char *value_unquote(char *text);

/* These return @out, holding text that parses to the same value. */
char *value_format_duration(char out[VALUE_TEXT_SIZE], uint64_t ms);
char *value_format_entropy(char out[VALUE_TEXT_SIZE], uint64_t nanobits);

#endif
