fastrand(1)

# NAME

fastrand - fast, secure random bytes, numbers and identifiers

# SYNOPSIS

*fastrand* *bytes* [_SIZE_] | *bits* _N_++
*fastrand* *int* _LOW_ _HIGH_ | *float* [_LOW_ _HIGH_] | *prime* _BITS_++
*fastrand* *uuid* | *nanoid* | *token* | *password* | *passphrase*++
*fastrand* *shuffle* [_FILE_] | *sample* [_FILE_]++
*fastrand* *fill* _TARGET_ | *verify* _TARGET_++
*fastrand* *run* [*--report*] *--* _PROGRAM_ [_ARGUMENT_]...++
*fastrand* *status* [*--check*] [*--require-clones* _LEVEL_] [*--json*] [*--root* _FOLDER_]++
*fastrand* *reseed* | *selftest* | *bench*++
*fastrand* *help* [_SUBCOMMAND_]

# DESCRIPTION

*fastrand* draws cryptographically secure random data from *libfastrand*(3). It
needs neither root nor the kernel module. The subcommands from *bytes* to
*prime* generate data and share the options below. *fill* and *verify* take those
from *--algorithm* on.

Options follow the subcommand, before or after its operands, and cannot be
abbreviated. *--* ends them. *fastrand --version* prints the version, and
*--help* after any subcommand prints its options and examples.

A size, count or length is a number with an optional unit, in any letter
case: *4K* and *4KiB* are 4,096, *4KB* is 4,000, and likewise with *M*, *G*,
*T*, *P* and *E*. *4B* is 4. *4b* is refused, since coreutils reads it as 2,048.
*1.5G* and *1e6* serve too, since they come to whole numbers. A value that
overflows 64 bits is an error.

# OPTIONS

*-n*, *--count* _COUNT_
	Give _COUNT_ results instead of one. Text results are printed one a line.

*-z*, *--zero-terminated*
	Lines end in NUL, not in LF, both those printed and those read. Encodings
	and byte order marks are then not looked for.

*-o*, *--output* _FILE_
	Write to _FILE_; *-* is standard output. A new file gets mode 0600. An
	existing one is replaced only once the result is complete: see *OUTPUT FILES*.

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

*--offset* _SIZE_
	Start at this byte of the seeded stream. Skipping costs one change of key
	for each 64 KiB, so a terabyte takes seconds.

*-t*, *--threads* _N_
	Generate and encode on up to _N_ threads, from 1 to 256. It never starts more
	than it has CPUs, or than the size repays. Each takes about 0.5 MiB of memory,
	or 1.2 MiB for text. Raw bytes into a pipe are fastest on one, and get one.

## bits N

Writes exactly _N_ bits, packed highest bit first. The spare low bits of the
last byte are zero. Packed bits are refused on a terminal.

*--text*
	Print the characters 0 and 1 on one line.

## int LOW HIGH

Prints an unbiased integer from _LOW_ to _HIGH_, both included. The bounds are
decimal, and must both fit a signed or both fit an unsigned 64-bit integer.
Negative bounds need no *--*.

*--distinct*
	Give no integer twice. Memory grows with the count, not with the range.

## float [LOW HIGH]

Prints a uniform double from _LOW_, which is included, to _HIGH_, which is not:
by default 0 and 1. Its 17 digits read back as the same double.

*--decimals* _N_
	Print _N_ decimals, from 1 to 18. Each such number is equally likely, which
	rounding would not give.

## uuid

Prints a version 4 UUID (RFC 9562).

*--v7*
	Print version 7, which begins with the time. Those of one run rise strictly.

## nanoid

Prints 21 characters of A-Z, a-z, 0-9, hyphen and underscore: 126 bits.

*--chars* _SET_
	Draw from a set of UTF-8 characters, ranges such as *a-f*, and ASCII's classes
	*[:alnum:]*, *[:alpha:]*, *[:digit:]*, *[:graph:]*, *[:lower:]*, *[:punct:]*,
	*[:upper:]* and *[:xdigit:]*. A backslash makes punctuation literal, and so does
	a place at either end for a hyphen. A repeated character counts once.

*--alphabet* _CHARS_
	Draw from exactly these characters. _CHARS_ is UTF-8 whatever the locale, and
	each code point is one character. What looks like a range, such as *0-9*, is
	refused: use *--chars*. So are a repeated character, a CR or LF, and fewer than
	two characters.

*-l*, *--length* _N_
	From 1 to 1,048,576 characters.

## token

Prints 26 characters of A-Z and 2-7: 130 bits.

*-l*, *--length* _N_
	From 26 to 1,048,576 characters.

## password

Prints characters of A-Z, a-z and 0-9, with at least one of each. All passwords
that qualify are equally likely. By default it holds 128 bits: 22 characters.

*-l*, *--length* _N_
	Make it _N_ characters long.

*-b*, *--bits* _N_
	Make it just long enough to hold _N_ bits: the base-2 logarithm of the number
	of possible results.

*--show-bits*
	State the strength reached, on standard error.

*-s*, *--symbols*
	Add ASCII's 32 symbols, and require one.

*--no-look-alikes*
	Leave out 0 O o, 1 I l and the bar, 2 Z, 5 S, 8 B and the three quotes.

*--chars* _SET_
	Draw from this set, as for *nanoid* but ASCII alone. Of upper case, lower case,
	digits and others, each that the set has is required.

## passphrase

Prints words, at least 77 bits' worth. *--bits* and *--show-bits* are as for
*password*.

*--word-list* _FILE_
	A word a line, in UTF-8. Dice numbers before the words, blank lines, lines that
	begin with "# ", repeats, a byte order mark, CRLF or CR endings and a PGP
	signature are all read as meant. Without this option it takes the EFF's long
	list from xkcdpass, diceware or KeePassXC, or else the words of 3 to 9 small
	letters in _/usr/share/dict/words_. A seed needs this option.

	If most lines have a comma, a semicolon or a quote, the list is CSV, and each
	row's word is the cell that is no number. An entry is left out if it holds several
	words, a character that cannot be seen, or an accent stored apart from its letter.
	A message counts those, and the strength is that of the rest.

*-w*, *--words* _N_
	Make it _N_ words long.

*-s*, *--separator* _TEXT_
	Put _TEXT_ between words, not a space.

## shuffle [FILE]

Prints the lines of _FILE_, or of standard input, in random order. With *-n*
only the first _COUNT_ of them are printed. It needs memory for the input and 8
bytes a line.

A line ends at LF and is kept byte for byte, whatever its encoding or length,
NULs and empty lines included. A last line with no ending gets that of the line
before it, LF or CRLF. A UTF-8 byte order mark stays at the start. UTF-16 and
UTF-32 are refused if they begin with a byte order mark. A file with CR endings alone is
one line, and gets a warning.

As in *shuf*(1), the least of several *-n* counts, one that overflows means all
lines, *-n 0* reads none, and *-o* may name the same file twice.

*-H*, *--header*
	Print the first record first, and never choose it.

*--csv*
	The unit is the record, not the line: a cell that begins with a quote runs on to
	its closing quote, over any line endings. Commas, semicolons or tabs part the
	cells. A quote that never closes is an error that names its line. Unless *-z* is
	given, *--header* and a _FILE_ whose name ends in _.csv_ imply this option.

*--lines*
	Turn *--csv* off, whether it is given or implied.

*-i*, *--input-range* _LO_-_HI_
	The lines are these integers. Memory grows with the count, not with the range.

*-e*, *--echo*
	The lines are the operands.

*-r*, *--repeat*
	Let lines repeat. Without *-n* there is no end.

*-o* may name the input.

## sample [FILE]

Prints *-n* lines of _FILE_, or of standard input, in random order; all of them, if
it has fewer. It reads once, and needs memory for the chosen lines only. Lines,
*-n*, *-o*, *--header*, *--csv* and *--lines* are as for *shuffle*.

*-r*, *--repeat*
	Sample with replacement. With a seed, or with more lines than results, it needs
	about 17 bytes a result besides.

*-w*, *--weight-field* _N_
	Choose in proportion to field _N_, counted from 1: a decimal number of 0 or
	more, with a point and no grouping. A blank line or row weighs 0. A number that a
	double cannot hold is refused.

*-d*, *--delimiter* _CHAR_
	Fields end at this byte, not at a tab, and may be quoted. It implies *--csv*,
	unless it is a space: a run of spaces is one delimiter, which suits *uniq -c*.

## prime BITS

Prints a prime of exactly _BITS_ bits, from 2 to 65,536, in decimal. Every prime
of that size is equally likely. GMP tests it with *mpz_probab_prime_p* at 40
repetitions, which does not run in constant time. The time needed grows with
about the fourth power of _BITS_.

*--hex*
	Print it in lower-case hexadecimal.

## fill TARGET

*Overwrites* a block device or a file, or fills the free space of a folder's
volume, with the seeded stream: byte _N_ of the target is byte _N_ of the stream.
To test a disk, as root, or a mounted flash card:

```
fastrand fill /dev/sdX --verify
fastrand fill /mnt/card --verify
```

It names the target, with its model and size, and asks before it overwrites. It
opens a disk exclusively, and refuses one of which any part is mounted, swap, or
held by LVM, RAID or a loop device, and a host-managed zoned disk. It refuses a
file that is locked, swap or under a loop device, and a range that the file system
or *ulimit -f* does not allow. A user who may not read the loop devices is spared
the file of one in another mount namespace only if the user owns the file, and
it has the same name there. A file is never shortened.

A folder gets _fastrand-000000.fill_, _fastrand-000001.fill_ and so on, each with
the next 1 GiB of the stream, until the volume is full or *--size* is reached.
Other files are left alone. On a terminal it asks before it fills a whole volume.
Run it from another volume, since a card with a false size can lose the seed too.

With no seed it makes one, and first saves it in _./NAME.seed_, where _NAME_ is the
last part of _TARGET_. A seed is never replaced. Delete it afterwards: whoever has
it can tell the filling from data written later. Overwriting does not reach the
spare blocks of flash storage. _NAME.fill.json_, beside the seed, records what was
written: see *THE RECORD OF A FILL*.

It uses direct I/O, and carries on past I/O errors, which it lists. *SIGUSR1* prints
the progress, here and in *verify*. After another signal, a full disk or an
unplugged one, it prints the command that resumes, unless the rest can never fit.

After a kill or a power cut, *verify* prints that command. A fill that made its own
seed also resumes when it is simply run again, if the first and the last MiB on
record are unchanged. A fill that is given a seed writes its whole range.

*--size* _SIZE_, *--offset* _SIZE_
	Cover _SIZE_ bytes, not all up to the end; start at this byte, not at 0. A new
	file needs *--size*.

*--verify*
	Then read it all back, as *verify* does. *--json* is as there.

*-y*, *--yes*
	Do not ask. Without a terminal this is needed.

*--save-seed* _FILE_
	Save the new seed here.

*--began-at* _SIZE_
	Part of the command that resumes. The target must hold what was written from
	this byte on, since a disk that is plugged in again may take another's name.

## verify TARGET

Compares _TARGET_ with the stream. It only reads, from the medium and not the
cache, and carries on past I/O errors. With no seed it takes _./NAME.seed_.

The record of the fill supplies the range, the algorithm and the personalization,
unless options give them: *--size* and *--offset* are as for *fill*. With no
record, as after a fill by 0.2.0, it reads to the end of _TARGET_, and says that
the size written is unknown: a file that has lost its end then passes.

It prints totals, the first 16 damaged ranges, a verdict and, on a terminal, a map.
Each sector of 512 bytes is _good_, _zeroed_, _corrupted_, _unreadable_, or _missing_
because a file is too short or gone. Any verdict but _intact_ exits with 1.

[[ *Verdict*
:[ *Meaning*
|  intact
:  Every byte is right
|  damaged
:  Some are not
|  wraps
:  False size: sectors hold what was written further on
|  ends-early
:  Right up to a point: a false size, or an unrecorded fill that stopped
|  blank
:  Only zeros
|  wrong-seed
:  Nothing matches, and no record vouches for the seed
|  unfinished
:  No damage so far, but the fill or this run has stopped early

*--json*
	Print one object. *damaged* lists every range as *offset* and *length*, in whole
	sectors, with neighbours merged; *zeroed*, *corrupted*, *unreadable* and
	*missing* list them by kind, and *bytes* has the totals. *misplaced* is null, or
	the *offset* of a sector that holds what was *written_to* another. *record*
	is the path of the record, and *written* the bytes that it vouches for; each is
	null if unknown. The rest are *target*, *offset*, *size*, *checked*, *direct* and
	*verdict*. Later releases may add members and verdicts.

## run -- PROGRAM

Starts a program with its random bytes served by the library: see *fastrand-run*(1).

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

*--require-clones* _LEVEL_
	As *--check*, and count it as a problem unless the kernel's own generator, and
	so the whole machine, is protected at _LEVEL_. *reported* needs the kernel's
	vmgenid driver or the module, and *immediate* the module.

*--json*
	Print one object with the members *module*, *kernel*, *daemon*, *library*,
	*problems* and *notes*. *kernel.protection* is as _kernel_protection_ in
	*fastrand*(4), with or without the module. Each problem or note has an *id*, a *message* and a *fix*.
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
|  clones-below-required
:  The machine is below the level of --require-clones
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

*--clone*
	For a platform's agent, after a restore that the hypervisor does not signal.
	It mixes the host's bytes into the kernel's generator, with no entropy credit,
	and reseeds that. Two clock ticks later, when no source of fastrand's can
	repeat, it declares the clone to the module, if that is loaded. It needs
	*CAP_SYS_ADMIN*. With no bytes it relies on the CPU's random instruction, and
	fails if there is none.

*--entropy-file* _FILE_
	Where the bytes are: up to 1 MiB, or 64 bytes of a device. *-* is standard
	input. Without the option, standard input is read if it is no terminal and
	delivers within a second.

## selftest

Runs the library's known-answer test of every generator on every implementation
of its cipher. Those that the CPU lacks are listed as skipped.

## bench

Times one thread's requests of 16 B, 4 KiB and 1 MiB to the library,
_/dev/fastrand_, _/dev/urandom_ and *getrandom*(2). Each figure is the best batch
in 0.1 seconds.

# OUTPUT FILES

*-o* first writes the new contents whole to a draft, so a failure or a signal leaves
the old file as it was. Owner, group, mode and extended attributes stay. The draft
is renamed over the file, and other hard links keep the old contents. Where that is
impossible or would lose something, as with a bind mount or another user's file, the
draft is copied into the file; if that copy fails, the message says where the draft
is. A symbolic link is followed, and refused if it leads nowhere.

Output without end, and raw output of over 1 MiB, get no draft: the file is *emptied
first*, and after a failure holds only what was written.

A FIFO, a character device or a setting in _/proc_ or _/sys_ is written to directly.
A name for an open descriptor, such as _/dev/fd/3_, is written where that descriptor
stands. A block device is refused: use *fill*.

# SEEDED OUTPUT

A seed, an algorithm and a personalization define one stream of bytes, the same
on every machine and in every release; *libfastrand*(3) specifies it. With a
seed, the default algorithm and *auto* are *aes256*. Each result takes the next
bytes of the stream as follows, so a larger *-n* only adds results. Two runs
with one seed share the stream: give each purpose its own *--personalization*.

_below(B, W)_ reads _W_ bytes as a little-endian number and multiplies it by _B_.
If the product's low _W_ bytes are less than 256^_W_ mod _B_, it tries again.
Otherwise the result is the product divided by 256^_W_, rounded down. _U_ is the top
53 bits of such a number of 8 bytes, divided by 2^53. Arithmetic on it is in IEEE 754
doubles, rounded at each step, though *sample*'s keys and limits never overflow or
underflow. With *--csv*, a record counts as one line. A header is not counted.

*bytes*, *fill*
	The stream itself, whatever *--threads* says.

*bits*
	The highest _N_ bits of (_N_ + 7) / 8 bytes.

*int*
	_LOW_ + _below(HIGH - LOW + 1, 8)_.

*int --distinct*, *shuffle -i*
	With the _N_ integers in order from place 0, result _I_ is what place _I_ holds
	after a swap with place _I_ + _below(N - I, 8)_.

*float*
	_LOW_ + (_HIGH_ - _LOW_) × _U_, drawn again if that reaches _HIGH_. With
	*--decimals*, as *int* in units of the last decimal, without _HIGH_.

*uuid*
	16 bytes, with the version and variant bits overwritten.

*uuid --v7*
	*Does not repeat*, since it holds the clock and a counter that restarts each
	millisecond. It takes 16 bytes, and keeps their last 54 bits as its own.

*nanoid*, *token*
	Each character is number _below(A, 1)_ of an alphabet of _A_ characters,
	counting from 0, or _below(A, 4)_ if _A_ is over 256. The built-in alphabets
	are in the order given above, a set in the order written, and a class in ASCII's.

*password*
	The first *nanoid* of its alphabet and length that qualifies. Symbols come last.

*passphrase*
	Each word is number _below(N, 8)_ of the _N_ different words that are used, sorted by bytes.

*shuffle*
	With lines numbered from 0, for _I_ from the last down to 1, line _I_ is
	swapped with line _below(I + 1, 8)_. With *-r*, each is line _below(N, 8)_.

*sample*
	Each line _I_, from 0, is added to a list and swapped with place
	_below(I + 1, 8)_. The result is the start of the list.

*sample -w*
	Each line whose weight is above 0 gets the key ln(1 - _U_) / weight. The result
	is the lines with the greatest keys, greatest first. Two keys within a rounding
	error of each other may rank differently under another C library.

*sample -r*
	Each place of the result has a limit, at first 0. Each line adds its weight, or
	1, to a total. Then, while the least limit is below the total, its place (the
	first, among equals) takes the line and the limit total / (1 - _U_). Here alone,
	another *-n* changes all results.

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

# THE RECORD OF A FILL

*fill* keeps one JSON object, in UTF-8, which *verify* judges by and which can serve
as the record of a wipe. It holds nothing of the seed but *seed_id*, against which
a guessable seed can be guessed, as it can against the target.

[[ *Member*
:[ *Meaning*
|  format
:  1. Any other is refused. Later releases may add members without raising it.
|  version
:  Of the *fastrand* that wrote it
|  target
:  Its *path*; its *kind*: "disk", "file" or "folder"; a disk's *size*; and the *model* and *serial* of the disk, or of the one under the file system. What is unknown is null.
|  seed_id
:  What *fastrand bytes 8 --hex -a chacha20 --personalization fill.json* prints with the seed
|  algorithm
:  The generator's name
|  personalization
:  "" for none. It is null if it is not UTF-8, and must then be given to *verify*.
|  offset, size
:  The range to fill, in bytes. *size* is null while a folder is being filled up. A full volume sets it to *written*.
|  written
:  So many bytes from *offset* on have been written and flushed
|  failed
:  So many of those met I/O errors, and may hold what they held before
|  started, updated, finished
:  Times in UTC, as 2026-01-31T12:00:00Z. *finished* is null until *written* reaches *size*.

It is saved before the first write, then after 16 MiB and at intervals that double
up to 1 GiB. Each time the target is flushed first, and a new file is flushed and
renamed over the old. So a kill or a power cut leaves a whole record, which may
tell of less than the medium holds, but not of more, if the drive honours a flush.

It lies in the folder of the seed file, or else in the current one. A new seed in
_X.seed_ or _X_ has _X.fill.json_. With a seed that is given, it is named after the
target, so that one seed can serve many. The record of another seed or target
is not replaced, but renamed to end in _.~1~_, _.~2~_ and so on. A fill that starts
within an earlier one of the same stream, past its first byte, extends that one's
record; any other starts it afresh. Where none can be saved, *fill* warns and goes on.

*verify* looks under all of these names for a record of its seed, and prefers one
with the target's path and, for a disk, its size. It passes over that of a disk with another serial number,
and over one that *--algorithm* or *--personalization* contradicts. A record that
it cannot read is a failure.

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
	A failure, such as a full disk; one line on standard error names the cause. Or
	*fill* or *verify* has found damage, or *verify* an unfinished fill.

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
*verify --json*, and keeps no record of a fill. Asking for what is left out is a failure that names the library.

# SEE ALSO

*fastrand-run*(1), *libfastrand*(3), *fastrand*(4), *fastrandd*(8), *shuf*(1), *uuidgen*(1)
