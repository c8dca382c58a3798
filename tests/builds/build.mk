NEEDS_test += cmake:cmake
# Not gcc-multilib, which cannot be installed beside a cross compiler. The names need gcc to be there.
NEEDS_multilib = $(if $(wildcard /usr/lib/x86_64-linux-gnu),libc6-dev-i386:/usr/lib32/crt1.o \
	lib32gcc-$$(gcc -dumpversion)-dev:/usr/lib/gcc/x86_64-linux-gnu/$$(gcc -dumpversion)/32)
NEEDS_builds := musl-tools:musl-gcc gcc-arm-linux-gnueabihf:arm-linux-gnueabihf-gcc \
	lld:ld.lld llvm:llvm-nm flex:flex bison:bison libelf-dev:libelf.pc xz-utils:xz

.PHONY: test-builds

test-builds: test-setup ## Build with other compilers, C libraries and word sizes, and test the result
	@tools/deps.sh $(NEEDS_builds)
	@$(PYTEST) $(or $(T),tests/builds)
