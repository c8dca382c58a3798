// SPDX-License-Identifier: MIT
#include "cli/buffer.h"
#include "cli/encode.h"
#include "cli/generator.h"
#include "cli/message.h"

#define PIECE_BITS ((size_t)8 << 17)

static struct flag text_flag = { "text", 0, NULL, "Print the characters 0 and 1, on one line",
				 NULL };
static struct buffer packed, text;

static void write_bits(struct fastrand_rng *rng, uint64_t remaining)
{
	while (remaining) {
		size_t bits = remaining < PIECE_BITS ? (size_t)remaining : PIECE_BITS;
		size_t bytes = (bits + 7) / 8;

		fastrand_rng_bits(rng, packed.data, bits);
		if (text_flag.value) {
			encode_binary(text.data, packed.data, bytes);
			output_write(text.data, bits);
		} else {
			output_write(packed.data, bytes);
		}
		progress_add(text_flag.value ? bits : bytes);
		remaining -= bits;
	}
	if (text_flag.value)
		output_write(&(char){ line_ending() }, 1);
}

static void run_bits(char *const operands[])
{
	uint64_t bits = size_argument("number of bits", operands[0], 0, UINT64_MAX);
	uint64_t bytes = bits / 8 + (bits % 8 != 0), count = requested_count();
	size_t room = bits < PIECE_BITS ? (size_t)bytes : PIECE_BITS / 8;
	struct fastrand_rng *rng;

	if (zero_flag.value && !text_flag.value)
		fail_usage("-z ends lines, and packed bits have none; ask for --text");
	rng = generator_open();
	buffer_extend(&packed, room);
	if (text_flag.value)
		buffer_extend(&text, 8 * room);
	output_open(text_flag.value ? OUTPUT_TEXT : OUTPUT_BINARY,
		    (double)(text_flag.value ? bits : bytes) * (double)count, PROGRESS_BYTES);
	/* Nothing, however many times over, takes no time. */
	while ((bits || text_flag.value) && count--)
		write_bits(rng, bits);
}

const struct command bits_command = {
	.name = "bits",
	.operands = " N",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Write an exact number of random bits",
	.details = "They are packed highest bit first, and the last byte's spare bits are zero.\n",
	.examples = "  fastrand bits 12 --text\n"
		    "  fastrand bits 1 --text -n 10\n"
		    "  fastrand bits 1000001 -o sample.bin\n",
	.flags = FLAGS(&text_flag, &count_flag, &zero_flag, GENERATOR_FLAGS),
	.run = run_bits,
};
