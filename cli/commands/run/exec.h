/* SPDX-License-Identifier: MIT */
#ifndef CLI_RUN_EXEC_H
#define CLI_RUN_EXEC_H

/* Becomes the program, or exits as a shell does when it cannot. */
_Noreturn void exec_program(char *const words[]);

#endif
