fastrand(1)

# NAME

fastrand - fast, secure random bytes, numbers and identifiers

# SYNOPSIS

*fastrand* *bytes* [_SIZE_] [*--hex* | *--base64* | *--base64url* | *--base32*] [*--threads* _N_]++
*fastrand* *bits* _N_ [*--text*]++
*fastrand* *int* _LOW_ _HIGH_++
*fastrand* *uuid* [*--v7*]++
*fastrand* *nanoid* [*--alphabet* _CHARS_] [*--length* _N_]++
*fastrand* *token* [*--length* _N_]++
*fastrand* *shuffle* [_FILE_] [*-z*]++
*fastrand* *prime* _BITS_ [*--hex*]++
*fastrand* *status* [*--check*] [*--json*] [*--root* _FOLDER_]++
*fastrand* *reseed* | *selftest* | *bench*++
*fastrand* *help* [_SUBCOMMAND_]

# DESCRIPTION

*fastrand* draws cryptographically secure random data from *libfastrand*(3). It
needs neither root nor the kernel module. The subcommands from *bytes* to
*prime* generate data and share the options below.

Options follow the subcommand, before or after its operands, and cannot be
abbreviated. *--* ends them. *fastrand --version* prints the version, and
*--help* after any subcommand prints its options and examples.

A size, count or length is a whole number with an optional unit, in any letter
case: *4K* and *4KiB* are 4,096, *4KB* is 4,000, and likewise with *M*, *G*,
*T*, *P* and *E*. *4B* is 4. *4b* is refused, since coreutils reads it as 2,048.
A value that overflows 64 bits is an error.

# OPTIONS

*-n*, *--count* _COUNT_
	Give _COUNT_ results instead of one. Text results are printed one a line.

*-z*, *--zero-terminated*
	Lines end in NUL, not in LF, both those printed and those read. Encodings
	and byte order marks are then not looked for.

*-o*, *--output* _FILE_
	Write to _FILE_; *-* is standard output. A new file gets mode 0600. An
	existing file keeps its mode and is overwritten in place, except by
	*shuffle*; after a failure it holds what was written. A block device is
	refused: see *FILLING A DISK*.

*-a*, *--algorithm* _NAME_
	*auto*, *fastest*, *aes128*, *aes192*, *aes256*, *chacha20* or *blake3*, in
	any letter case, with or without a hyphen. *auto* is *aes256* on a CPU with AES
	instructions and *chacha20* on others. *fastest* may be *blake3*, as
	*libfastrand*(3) describes, and so is refused with a seed.

*--personalization* _TEXT_
	Mix _TEXT_ into the generator. One seed gives an unrelated stream for each
	personalization.

*--seed* _TEXT_
	Give the same output every time: see *SEEDED OUTPUT*. *A guessable seed
	gives guessable output.* An empty seed is refused. Other users can see a
	command's arguments until it has wiped them, so pass a secret seed in a
	file.

*--seed-hex* _HEX_
	The seed as pairs of hexadecimal digits, after an optional *0x*.

*--seed-file* _FILE_
	The seed is _FILE_ byte for byte, up to 8 MiB; *-* is standard input. A
	final newline, a carriage return or a byte order mark is part of the seed,
	so an editor that adds one changes the output.

*-q*, *--quiet*
	Show no progress. Otherwise a run of over a second shows its amount, rate
	and time left, if standard error is a terminal and the output is not.

# SUBCOMMANDS

## bytes [SIZE]

Writes _SIZE_ random bytes, or writes without end. Raw bytes are refused on a
terminal.

*--hex*, *--base64*, *--base64url*, *--base32*
	Print _SIZE_ bytes as one line, in an encoding of RFC 4648. Hexadecimal is in
	lower case. Base64 and base32 are padded with *=*; base64url is not, so it
	goes into a URL as it is.

*-t*, *--threads* _N_
	Generate and encode on _N_ threads, from 1 to 256. Each takes about 0.5 MiB
	of memory, or 1.2 MiB for text. One thread outruns most pipes and disks;
	more help with text, or on a slow CPU.

## bits N

Writes exactly _N_ bits, packed highest bit first. The spare low bits of the
last byte are zero. Packed bits are refused on a terminal.

*--text*
	Print the characters 0 and 1 on one line.

## int LOW HIGH

Prints an unbiased integer from _LOW_ to _HIGH_, both included. The bounds are
decimal, and must both fit a signed or both fit an unsigned 64-bit integer.
Negative bounds need no *--*.

## uuid

Prints a version 4 UUID (RFC 9562).

*--v7*
	Print version 7, which begins with the time. Those of one run rise strictly.

## nanoid

Prints 21 characters of A-Z, a-z, 0-9, hyphen and underscore: 126 bits.

*--alphabet* _CHARS_
	Draw from these characters. _CHARS_ is UTF-8 whatever the locale, each code
	point is one character, and there are no ranges. A repeated character, a
	CR or LF, or fewer than two characters are refused.

*-l*, *--length* _N_
	From 1 to 1,048,576 characters.

## token

Prints 26 characters of A-Z and 2-7: 130 bits.

*-l*, *--length* _N_
	From 26 to 1,048,576 characters.

## shuffle [FILE]

Prints the lines of _FILE_, or of standard input, in random order. With *-n*
only the first _COUNT_ of them are printed. It needs memory for the input and 8
bytes a line.

A line ends at LF and is kept byte for byte, whatever its encoding or length,
NULs and empty lines included. A last line with no ending gets that of the line
before it, LF or CRLF. A UTF-8 byte order mark stays at the start. UTF-16 and
UTF-32 are refused if they begin with a byte order mark. A file with CR endings alone is
one line, and gets a warning. A header line, or a line within a quoted CSV
field, is shuffled like any other.

*-o* may name the input. A regular file is written under a temporary name in the
same folder, flushed to disk and renamed, so a failure leaves the old file
whole. It keeps its permissions and access control list, and its owner and group
where the user may set them. Other hard links keep the old contents. A symbolic
link is followed, and refused if it leads nowhere. A FIFO or character device is
written to directly.

## prime BITS

Prints a prime of exactly _BITS_ bits, from 2 to 65,536, in decimal. Every prime
of that size is equally likely. GMP tests it with *mpz_probab_prime_p* at 40
repetitions, which does not run in constant time. The time needed grows with
about the fourth power of _BITS_.

*--hex*
	Print it in lower-case hexadecimal.

## status

Shows the module, the daemon and the library: generator, driver, self-tests, last
reseed, sources and clone detection. Then come _notes_, such as an optional part
that is not installed, and _problems_, each with the command that fixes it. It
waits at most 2 seconds for the daemon. Without *--check*, the exit status is 0
whatever it finds.

The daemon's report and the module's counters are shown to root and to the groups
*fastrand-stats* and *fastrand*. The first grants nothing else, and gets the
counters only while the daemon runs.

Clones of a virtual machine are _not detected_, detected _once the kernel reports
them_, or detected _at once_. The level is given for the module and for the
library, with its source: see *fastrand*(4) and *libfastrand*(3).

*--check*
	Exit with status 1 if what is installed is unhealthy: that is, on any
	problem but *counters-refused* and *daemon-refused*. Otherwise exit with 3
	if the user may not ask the daemon, and else with 0.

*--json*
	Print one object with the members *module*, *daemon*, *library*, *problems*
	and *notes*. Each problem or note has an *id*, a *message* and a *fix*.
	*daemon.status* is the daemon's own report: see *fastrandd*(8). *module*
	and *library* have *clone_detection_level* ("none", "reported" or
	"immediate") and *clone_detection_source* (names separated by spaces, or
	"none"); *library.clone_detection_problem* says why its level is no higher.
	What is unknown is null or absent. Later releases may add members and ids.

*--root* _FOLDER_
	Look for the module and the daemon in the system mounted at _FOLDER_, such
	as the host of a container.

[[ *Note*
:[ *Meaning*
|  module-not-installed
:  No module file for the running kernel
|  modinfo-missing
:  Not loaded, and there is no modinfo to look for it
|  module-wider-aes
:  backend=builtin would run AES on wider registers
|  daemon-not-installed
:  No socket, service file or program
|  library-vmclock-refused
:  The user may not read /dev/vmclock0

[[ *Problem*
:[ *Meaning*
|  module-not-built
:  DKMS has the source, but no build for this kernel
|  module-not-loaded
:  Installed, and ready to load
|  module-unsigned
:  The kernel enforces signatures; the module has none
|  module-key-not-enrolled
:  It enforces signatures, and the module is not loaded
|  module-outdated
:  The loaded module is older than the installed one
|  module-selftest-failed
:  One of its ciphers gave a wrong answer
|  device-missing
:  Loaded, but there is no /dev/fastrand
|  device-wrong
:  /dev/fastrand is some other file
|  device-refused
:  The user may not read /dev/fastrand
|  counters-refused
:  The user may not read the module's counters
|  daemon-not-running
:  Installed, but nothing listens on the socket
|  daemon-refused
:  The user may not use the socket
|  daemon-not-answering
:  No complete reply in time
|  daemon-error
:  The exchange failed, or the reply is no status
|  daemon-unhealthy
:  The daemon says that it is unhealthy
|  daemon-source-failed
:  A source failed a health test, or cannot be read
|  daemon-reload-failed
:  The daemon refused its configuration file
|  daemon-selftest-error
:  The module's self-tests could not run
|  library-selftest-failed
:  A cipher gave a wrong answer
|  library-unseeded
:  getrandom or the clock is missing or refused
|  library-bad-device-variable
:  FASTRAND_DEVICE is neither on nor off
|  library-bad-environment
:  FASTRAND_ALGORITHM names no generator
|  library-memory-unlocked
:  The generator's state can reach swap

## reseed

Makes every generator of the module reseed before its next output, and with them
those of programs whose library follows the module. It uses
_/dev/fastrand-ctl_, which is open to root and the group *fastrand*.

## selftest

Runs the library's known-answer test of every generator on every implementation
of its cipher. Those that the CPU lacks are listed as skipped.

## bench

Times one thread's requests of 16 B, 4 KiB and 1 MiB to the library,
_/dev/fastrand_, _/dev/urandom_ and *getrandom*(2). Each figure is the best batch
in 0.1 seconds.

# SEEDED OUTPUT

A seed, an algorithm and a personalization define one stream of bytes, the same
on every machine and in every release; *libfastrand*(3) specifies it. With a
seed, the default algorithm and *auto* are *aes256*. Each result takes the next
bytes of the stream as follows, so a larger *-n* only adds results. Two runs
with one seed share the stream: give each purpose its own *--personalization*.

_below(B, W)_ reads _W_ bytes as a little-endian number and multiplies it by _B_.
If the product's low _W_ bytes are less than 256^_W_ mod _B_, it tries again.
Otherwise the result is the product divided by 256^_W_, rounded down.

*bytes*
	The stream itself, whatever *--threads* says.

*bits*
	The highest _N_ bits of (_N_ + 7) / 8 bytes.

*int*
	_LOW_ + _below(HIGH - LOW + 1, 8)_.

*uuid*
	16 bytes, with the version and variant bits overwritten.

*uuid --v7*
	*Does not repeat*, since it holds the clock and a counter that restarts each
	millisecond. It takes 16 bytes, and keeps their last 54 bits as its own.

*nanoid*, *token*
	Each character is number _below(A, 1)_ of an alphabet of _A_ characters,
	counting from 0, or _below(A, 4)_ if _A_ is over 256. The built-in alphabets
	are in the order given above.

*shuffle*
	With lines numbered from 0, for _I_ from the last down to 1, line _I_ is
	swapped with line _below(I + 1, 8)_.

*prime*
	The first candidate that is prime. Each candidate is _BITS_ bits drawn as by
	*bits*, with the highest set and, if _BITS_ is over 2, the lowest. GMP's
	version plays no part.

With *--seed example*:

[[ *Command*
:[ *Output*
|  bytes 8 --hex
:  194f7ac0bb5f42cc
|  bytes 8 --base64
:  GU96wLtfQsw=
|  bits 12 --text
:  000110010100
|  int 1 100 -n 5
:  80 24 79 1 72
|  uuid
:  194f7ac0-bb5f-42cc-b4cf-d651dbced33c
|  nanoid
:  GTewuXQztz1U2z0PbzgWz
|  token
:  DJPYXLIZWZ2K3Z2HNZQLZJ7ZQU
|  shuffle (a to e)
:  b e c a d
|  prime 64
:  9578729380508654477

# FILLING A DISK

*This destroys everything on the disk.* As root, with the device's name in
_disk_, write a seeded stream through *dd*(1), then compare the disk with the
same stream:

```
size=$(blockdev --getsize64 "$disk")
fastrand token -o disk.seed
fastrand bytes "$size" --seed-file disk.seed |
    dd of="$disk" bs=1M iflag=fullblock oflag=direct conv=fsync
blockdev --flushbufs "$disk"
fastrand bytes "$size" --seed-file disk.seed | cmp - "$disk"
```

*cmp*(1) is silent if every byte matches, and otherwise names the first that does
not, which also exposes a drive that lies about its size. Delete _disk.seed_
afterwards: whoever has it can tell the filling from data written later.
Overwriting does not reach the spare blocks of flash storage.

# ENVIRONMENT

*FASTRAND_ALGORITHM*
	The default for *--algorithm* when there is no seed.

*FASTRAND_DEVICE*
	*off* keeps the library from opening or mapping any device, so that
	*criu*(8) can checkpoint the process. It then seeds from *getrandom*(2)
	alone, and cannot detect clones at once. *status* shows this, and counts it
	as no problem. *reseed* and *bench* still use the module's devices.

# EXIT STATUS

*0*
	Success. A reader that closes the pipe ends the run quietly, with this
	status too.

*1*
	A failure, such as a full disk. One line on standard error names the cause.

*2*
	Wrong usage, likewise with one line. No output file has been touched.

*3*
	*status --check* could not tell, since the user may not ask the daemon.

# NOTES

Seeds and output are kept out of core dumps, and wiped from memory when the
command exits, though not when a signal kills it. Its buffers are not locked
against swap. Where the kernel offers huge pages, *bytes* hands a pipe whole
pages in place of a copy. It never writes to those again, and only unmaps them.

*prime* loads _libgmp.so.10_, and *status* runs *modinfo*(8). A build without GMP
leaves out *prime*, and one without Jansson leaves out *status* and
*verify --json*. Asking for what is left out is a failure that names the library.

# SEE ALSO

*libfastrand*(3), *fastrand*(4), *fastrandd*(8), *shuf*(1), *uuidgen*(1)
