/* SPDX-License-Identifier: MIT */
/* Amounts and times as a person would say them: "1.5 GiB", "2.0M", "0:01:30". */
#ifndef CLI_PHRASE_H
#define CLI_PHRASE_H

struct phrase {
	char text[32];
};

struct phrase bytes_phrase(double bytes);
struct phrase count_phrase(double count);
struct phrase time_phrase(double seconds);

#endif
