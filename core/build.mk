# All of them: core/compiler.h leaves out what does not suit the target.
CORE_SOURCES := $(wildcard core/*.c core/*/*.c)
