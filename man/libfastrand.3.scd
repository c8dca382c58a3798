libfastrand(3)

# NAME

libfastrand - secure random bytes, numbers and identifiers without a system call

# SYNOPSIS

```
#include <fastrand.h>

void     fastrand_bytes(void *out, size_t len);
int      fastrand_fill(void *out, size_t len);
void     fastrand_bits(void *out, size_t count);
uint32_t fastrand_u32(void);
uint64_t fastrand_u64(void);
uint64_t fastrand_below(uint64_t bound);
uint64_t fastrand_range_u64(uint64_t low, uint64_t high);
int64_t  fastrand_range_i64(int64_t low, int64_t high);
double   fastrand_double(void);
int      fastrand_fill_below(uint64_t *out, size_t count, uint64_t bound);
int      fastrand_fill_double(double *out, size_t count);
int      fastrand_fill_uuid4(void *uuids, size_t count);
int      fastrand_fill_uuid7(void *uuids, size_t count);
int      fastrand_duration(struct timespec *out,
             const struct timespec *low, const struct timespec *high);
int      fastrand_duration_ns(int64_t *out, int64_t low, int64_t high);
void     fastrand_shuffle(void *base, size_t count, size_t size);
void     fastrand_uuid4(uint8_t uuid[16]);
void     fastrand_uuid7(uint8_t uuid[16]);
ssize_t  fastrand_nanoid(char *out, size_t size,
             const struct fastrand_alphabet *alphabet, size_t length);
int      fastrand_token(char *out, size_t size);
int      fastrand_get_status(struct fastrand_status *status);
int      fastrand_get_witnesses(struct fastrand_witnesses *witnesses);
```

Each call above has a twin, such as *fastrand_rng_bytes*, whose first argument
is an instance. NULL there means the thread's generator.

```
int  fastrand_rng_new(struct fastrand_rng **rng,
         const struct fastrand_options *options,
         char *error, size_t error_size);
int  fastrand_rng_copy(struct fastrand_rng **copy,
         const struct fastrand_rng *rng);
void fastrand_rng_free(struct fastrand_rng *rng);
int  fastrand_rng_generate(struct fastrand_rng *rng, void *out,
         size_t len, const void *additional, size_t additional_len);
int  fastrand_rng_request(struct fastrand_rng *rng, void *out,
         size_t len, const void *additional, size_t additional_len,
         uint64_t flags);
int  fastrand_rng_reseed(struct fastrand_rng *rng,
         const void *additional, size_t additional_len);
int  fastrand_rng_skip(struct fastrand_rng *rng, uint64_t len);
uint64_t fastrand_rng_tell(const struct fastrand_rng *rng);
void fastrand_enter_sandbox(void);
void fastrand_enter_strict_sandbox(void);

int      fastrand_reserve_new(struct fastrand_reserve **reserve,
             struct fastrand_rng *source);
void     fastrand_reserve_free(struct fastrand_reserve *reserve);
uint32_t fastrand_reserve_u32(struct fastrand_reserve *reserve);
uint64_t fastrand_reserve_u64(struct fastrand_reserve *reserve);
uint64_t fastrand_reserve_below(struct fastrand_reserve *reserve,
             uint64_t bound);
double   fastrand_reserve_double(struct fastrand_reserve *reserve);
void     fastrand_reserve_bytes(struct fastrand_reserve *reserve,
             void *out, size_t len);
int      fastrand_reserve_fill(struct fastrand_reserve *reserve,
             void *out, size_t len);

int  fastrand_alphabet_new(struct fastrand_alphabet **alphabet,
         const char *characters, char *error, size_t error_size);
void fastrand_alphabet_free(struct fastrand_alphabet *alphabet);
void fastrand_uuid_format(char text[37], const uint8_t uuid[16]);

void   fastrand_options_init(struct fastrand_options *options,
           size_t size);
void   fastrand_status_init(struct fastrand_status *status, size_t size);
size_t fastrand_nanoid_size(size_t length);

const char *fastrand_version(void);
const char *fastrand_strerror(int error);
const char *fastrand_algorithm_name(size_t index);
const char *fastrand_algorithm_find(const char *name);
int  fastrand_selftest(fastrand_selftest_report *report, void *context);
```

Build with *pkg-config --cflags --libs fastrand*, or with CMake's target
*fastrand::fastrand*. The headers suit every dialect
of C and C++. A program stays clean under the sanitizers and valgrind, though the
library is built without them; Helgrind and DRD need it built where their headers
are, and do not understand a shared instance.

# DESCRIPTION

Each thread has a cryptographically secure generator that needs no set-up. It is
seeded by *getrandom*(2), with bytes of */dev/fastrand* added where the module is
loaded. The library works without the module, and needs only libc.

Wherever *getrandom* would differ between two copies of a process or a machine,
the library differs at most two clock ticks later: see COPIES. Seeded instances
and entropy callbacks are the only exceptions.

A call that returns an _int_ or an _ssize_t_ reports each failure as a negative
errno: see ERRORS. The others cannot, so they abort the process with a line on
standard error. Calls that take _error_ also write one line there that names the
cause; it may be NULL, and *FASTRAND_ERROR_SIZE* is always enough.

Early in boot, the first call waits for the kernel's generator. No call changes
_errno_ or is a cancellation point.

## Bytes and numbers

*fastrand_bytes*, *fastrand_fill*
	Write _len_ bytes, for any _len_. The second returns 0 or an error.

*fastrand_bits*
	Writes _count_ bits, highest first, in (_count_ + 7) / 8 bytes. The spare
	bits are the low ones of the last byte, and are zero.

*fastrand_below*
	An unbiased integer from 0 to _bound_ - 1. A bound of 0 gives 0.

*fastrand_range_u64*, *fastrand_range_i64*
	An unbiased integer between two ends, both included, in either order.

*fastrand_double*
	A multiple of 2^-53 in [0, 1).

*fastrand_fill_below*, *fastrand_fill_double*, *fastrand_fill_uuid4*, *fastrand_fill_uuid7*
	Write what _count_ single calls would give, and return 0 or an error. All but
	the last are several times faster. A UUID takes 16 bytes.

*fastrand_duration*
	From _low_ to _high_, both included, to the nanosecond. *-EINVAL* if either
	is negative, malformed or over 292 years, or if _low_ is the longer. It is
	inline in the header; other languages call *fastrand_duration_ns*.

*fastrand_shuffle*
	Puts _count_ elements of _size_ bytes in a uniformly random order. In C++, a
	type that cannot be moved as bytes fails to compile.

## Identifiers

*fastrand_uuid4*, *fastrand_uuid7*
	UUIDs of RFC 9562. Version 7 holds the time in milliseconds, a 20-bit
	counter with a random start, and 54 random bits. Those from one generator
	rise strictly, even if the clock goes back; one made by a signal handler
	may tie with the call it interrupted in all but the random bits.
	*fastrand_uuid_format* writes the lower-case text and a NUL.

*fastrand_nanoid*
	Writes _length_ characters (usually 21) and a NUL, and returns the number of
	bytes before the NUL. A NULL _alphabet_ means A-Z, a-z, 0-9, - and \_.
	*-ERANGE* unless _size_ holds _length_ of the widest character and the NUL;
	*FASTRAND_NANOID_SIZE*(_length_), or *fastrand_nanoid_size*, always does.

*fastrand_alphabet_new*
	Makes an alphabet of the code points of a UTF-8 string. *-EILSEQ* for bad
	UTF-8; *-EINVAL* for a repeated character, or fewer than two. Threads may
	share an alphabet.

*fastrand_token*
	Writes _size_ - 1 characters of A-Z and 2-7, and a NUL. *-ERANGE* below
	*FASTRAND_TOKEN_SIZE*, 27, which gives 130 bits.

# INSTANCES

An unseeded instance is as safe as a thread's generator, across *fork*(2) too.
Threads may share one, but never wait for each other: a call that finds it in use
is stateless (see SAFETY), and slow.

Start *struct fastrand_options* from *FASTRAND_OPTIONS_INIT*, or give its size to
*fastrand_options_init*. Zero or NULL means the default, and so does a NULL
_options_.

_algorithm_
	The generator and its key size: *aes128*, *aes192* or *aes256* (CTR_DRBG of
	SP 800-90A), *chacha20* or *blake3* (fast key erasure), or *auto* or *fastest*.
	Letter case does not matter, and *AES-256* is *aes256*. The default is the
	threads' generator.

	*auto* is *aes256* with AES instructions, else *chacha20*. *fastest* is the
	quickest in bulk of those with a 256-bit key: *blake3* without AES
	instructions, or with AVX-512 but no VAES, else *aes256*. A later release may
	choose otherwise. With a kernel in FIPS mode both are *aes256*.

_implementation_
	A name that *fastrand_selftest* reports. The default is the fastest that
	passes its self-test.

_personalization_, _personalization_len_
	Up to 1 GiB that goes into the first seed.

_seed_, _seed_len_
	Makes the instance give the SEEDED STREAM. An empty seed is refused, and so
	is a seed with any option below, except the flags *FASTRAND_NO_DEVICE* and
	*FASTRAND_SANDBOXED*.

_buffer_size_
	From 64 to 65,536; 7,168 by default. A call of up to half of this is
	served from the buffer, which one request to the generator fills. A longer
	call is written straight to _out_, in requests of up to 65,536 bytes. What it
	has beyond a multiple of 1,024 bytes may come from the buffer.

_reseed_interval_ms_, _reseed_bytes_, _reseed_requests_
	The most time, bytes and requests that one seed serves: by default
	60,000, 2^30 and 2^20. They are checked before each request. Without a
	callback, each clock tick also brings fresh bytes from the kernel, so the
	interval says how often the device's bytes are added.

_flags_
	*FASTRAND_PREDICTION_RESISTANCE* keeps no buffer, and reseeds before every
	request.

	*FASTRAND_NO_DEVICE* opens and maps no device.

	*FASTRAND_SANDBOXED* makes no system call but *getrandom*, *mmap*, *munmap*,
	*madvise* and *clock_gettime*, from *fastrand_rng_new* to *fastrand_rng_free*,
	except to abort. So the state is not locked in memory, and a device's pages
	are watched only if another generator has mapped them.

	*fastrand_enter_sandbox* maps those pages, and from then on has every thread's
	generator keep the same promise. It locks no memory and cannot be undone.

	*fastrand_enter_strict_sandbox* is for code that is never unloaded. It also
	maps the states of 256 threads, and from then on the threads' generators make no
	system call but *getrandom* and *clock_gettime*. Further threads are stateless.

_entropy_, _entropy_context_
	A function _int entropy(void \*context, void \*out, size_t len)_ that writes
	up to 256 bytes of full entropy and returns 0. Every seed then comes from it
	alone, so it must give a child or a clone other bytes than the original. A
	first seed asks for 48 bytes, of which the first 16 are the nonce, and a reseed
	for 32; only a call that overlaps several forks asks for more. It is called
	wherever the instance is used, in several threads at once if they share it.

*fastrand_rng_new* returns *-EINVAL* for a bad option, *-E2BIG* for an option of
a later release, *-ENOTSUP* if the CPU lacks the implementation, *-EBADMSG* if
that failed its self-test, or *-ENOMEM*. *fastrand_rng_free* wipes the instance.

*fastrand_rng_copy* makes another with the same options, or returns *-ENOMEM*. A
seeded one, which nothing may be drawing from meanwhile, is copied with its place
in the stream. Others share no output with their copies.

*fastrand_rng_generate* bypasses the buffer and mixes _additional_ into the
generator first; with none, it is *fastrand_rng_fill*. Each later request of a
long call takes the first 256 bytes again. *fastrand_rng_request* also takes
*FASTRAND_PREDICTION_RESISTANCE*, for that call alone.

*fastrand_rng_reseed* drops the buffer, and mixes in fresh entropy and
_additional_. If another call holds the state, or there is none, the input is
kept, and goes into every later seed until the state has taken it.

All three return *-EINVAL* for input over 1 GiB or NULL with a length. A seeded
instance refuses all input, flags and reseeds in the same way.

# RESERVES

A reserve is output that one owner holds ahead of use, so that a word costs no
call. Only one thread at a time may use it, and no signal handler. Otherwise it is
as safe as its _source_, which must outlive it; NULL stands for the generator of
whichever thread takes. *fastrand_reserve_new* returns 0 or *-ENOMEM*, and
*fastrand_reserve_free* wipes it. Its bytes take 8 KiB, like a thread's state.

The takes are inline, and give what the calls of the same names give. When the
bytes run out or have expired, they call *fastrand_internal_reserve_word* or
*fastrand_internal_reserve_bytes*, and abort on a failure. *fastrand_reserve_fill*
returns it instead. The head, *struct fastrand_reserve*, is ABI, so that a binding
can inline its own take as _fastrand.h_ describes.

A seeded source gives its stream in order, however takes and other calls on it are
mixed; they then all count as uses of the reserve. A reseed of the source does not
reach the bytes that a reserve already holds.

In C++11 and later, _fastrand.hpp_ has *fastrand::engine*: a reserve of 64-bit
words for _<random>_ and *std::shuffle*, made from nothing or from an instance. A
copy shares the source and none of the bytes.

# SEEDED STREAM

This is version 1 of a stored format. It is the same on every CPU and in every
release, and does not depend on how reads are cut. Whoever knows or guesses the
seed knows all the output. A child of a fork carries on the same stream.

The default generator and *auto* are *aes256*, whatever the environment says.
*fastest* is refused, since it differs between CPUs.

. Take 64 bytes of BLAKE3 *derive_key* output. The context is "fastrand seeded
  stream v1", a space and the generator's name. The input is the seed's length
  as 8 little-endian bytes, the seed, and the personalization.
. For AES, instantiate CTR_DRBG with the derivation function: the first 48 bytes
  are the entropy, the last 16 the nonce, and the personalization string is
  empty. For ChaCha20 and BLAKE3, the first 32 bytes are the key.
. The stream is the output of successive requests of 65,536 bytes. A *chacha20*
  request runs RFC 8439 ChaCha20 with a zero nonce from block 0; a *blake3*
  request reads the XOF of keyed BLAKE3 of the empty message. In both, the first
  32 bytes are the next key, the next 32 are dropped, and output starts at 64.

*fastrand_rng_skip* moves on by _len_ bytes, at the cost of one key change for
each 65,536. It returns *-EINVAL* for an unseeded generator. *fastrand_rng_tell*
gives the number of bytes used so far, or 0.

## How each call draws

Every call takes the next bytes of the stream, and no more than is said here. A
word is little-endian. To *pick* below _n_ with _w_-bit words, take a word _x_.
If _x_ × _n_ mod 2^_w_ is less than 2^_w_ mod _n_, reject it and start again.
The result is _x_ × _n_ / 2^_w_, rounded down.

*bytes*, *bits*
	As many bytes as are written. *bits* then clears the spare ones.

*u32*, *u64*, *double*
	One word of 32, 64 and 64 bits. The double is the top 53 bits over 2^53.

*below*
	Pick with 64-bit words, whatever the bound. Bounds of 0 and 1 take one word.

*range_u64*, *range_i64*, *duration*
	The lower end, plus a pick with 64-bit words below the number of values,
	which may be 2^64. A duration is a range of nanoseconds.

*fill_below*, *fill_double*, *fill_uuid4*
	As that many single calls.

*shuffle*
	For _i_ from _count_ - 1 down to 1, swap element _i_ with element
	*below*(_i_ + 1).

*nanoid*, *token*
	For each character, pick its position in the alphabet: with 8-bit words for
	up to 256 characters, else with 32-bit words. The alphabets are in the order
	given under Identifiers.

*uuid4*
	16 bytes, with the version and variant bits then overwritten.

*uuid7*
	16 bytes, read as two big-endian 64-bit numbers. If the clock's millisecond
	is later than the previous UUID's, the counter is the low 19 bits of the
	first. Otherwise it is the previous counter plus one, with the previous
	time, into which it carries. The counter fills the 20 free bits after the
	time, and the low 54 bits of the second number fill the rest.

With the seed "example" and no other option, a new instance's first call gives:

[[ *Call*
:[ *Result*
|  16 bytes
:  194f7ac0bb5f42ccb4cfd651dbced33c
|  u64
:  0xcc425fbbc07a4f19
|  range of 1 to 100
:  80
|  shuffle of 0123456789
:  9853140627
|  uuid4
:  194f7ac0-bb5f-42cc-b4cf-d651dbced33c
|  nanoid of 21
:  GTewuXQztz1U2z0PbzgWz
|  token of 26
:  DJPYXLIZWZ2K3Z2HNZQLZJ7ZQU

# STATUS

Start *struct fastrand_status* from *FASTRAND_STATUS_INIT*, or give its size to
*fastrand_status_init*. *fastrand_get_status* seeds a generator that needs it,
and fills in the fields. Its strings are static. It returns *-EINVAL* for a wrong
_size_.

_algorithm_, _implementation_, _buffer_size_
	What is in use.

_seeds_, _generation_
	How many seeds it has had in this process, those of ticks included, and the
	module's generation at the latest, or 0.

_device_error_, _device_problem_
	0 and NULL if the latest seed used the device. Otherwise a negative errno
	and a phrase: *-ENODEV* means that some other file has the device's name, and
	*-ECANCELED* that the environment or an option rules the device out.

_clone_detection_, _clone_detection_source_, _clone_detection_problem_
	The level (see COPIES); *none*, or which of *vmclock*, *module*, *vdso* and
	*getrandom* it rests on; and why it is no higher, or NULL.

_caveats_
	In words, which LIMITS apply.

_flags_
	*FASTRAND_STATUS_* followed by *SEEDED*, *DEVICE*, *GENERATION_PAGE* (it
	follows the module's generation), *CLONES_DETECTED* (the module raises that
	on a clone), *FOLLOWS_KERNEL* (it differs wherever *getrandom* would),
	*BEHIND_KERNEL* (the kernel detects clones, but the seeds come from a callback),
	*MEMORY_LOCKED*, *PREDICTION_RESISTANCE*, *STATELESS* (see SAFETY),
	*BAD_ENVIRONMENT* or *BAD_DEVICE_VARIABLE*.

*fastrand_selftest* runs the known-answer test of every generator on every
implementation. _report_, unless NULL, gets both names, the result (0,
*-EBADMSG*, or *-ENOTSUP* where the CPU lacks the instructions) and _context_.
It returns *-EBADMSG* if any answer was wrong. Each implementation is tested before
its first output, and one that fails then is passed over for the next fastest. One
that fails later gives errors once its buffer is used up.

*fastrand_algorithm_name* lists the generators from index 0 until NULL.
*fastrand_algorithm_find* gives a name's usual spelling, or NULL.

# DROP-IN HEADER

Add *#include <fastrand_dropin.h>* to a file, after any feature-test macro, and
its *getrandom*, *getentropy*, *arc4random*, *arc4random_buf* and
*arc4random_uniform* run on the library, with glibc's signatures, flags and
errors. Until the kernel's generator is ready, *getrandom* and *getentropy* go to
the kernel, so *GRND_NONBLOCK* and *GRND_INSECURE* never wait. The functions
behind the names are *fastrand_dropin_getrandom*, *fastrand_dropin_getentropy*,
*fastrand_u32*, *fastrand_bytes* and *fastrand_dropin_arc4random_uniform*.

The differences: a bad pointer other than NULL gives *SIGSEGV*, not *EFAULT*; a
signal never cuts a call short; and *getrandom* is no cancellation point.

# COPIES

A snapshot of a virtual machine, or a checkpoint of a process, holds the key and
the buffer. So no seed outlives the tick of *CLOCK_REALTIME_COARSE* in which it
was made, which lasts 1 to 10 ms. In a later tick, the first eight calls of up to
1 KiB are XORed with fresh bytes of *getrandom*, and cost about as much as that.
Any other call drops the buffer and reseeds first. This holds on every kernel,
and needs neither the module nor any privilege.

Each call also checks up to two _witnesses_ once it has made its output: words of
memory that change when the machine may have been copied. If one has changed, the
call reseeds and makes its output again. They decide how soon clones differ:

*FASTRAND_CLONES_IMMEDIATE*
	Clones share at most the call that was in flight. This needs the
	hypervisor's vmclock page, from the module or from a readable
	_/dev/vmclock0_, and something that differs between clones: the CPU's random
	instruction, or the module's VMGENID.

*FASTRAND_CLONES_REPORTED*
	Clones repeat each other for a moment, as with *getrandom*, and then share
	nothing. This needs a VMGENID device, and the module or the kernel's vmgenid
	driver. The module's generation, or the vDSO's from Linux 6.11 (6.12 on arm64),
	ends the repeats at the notice itself; otherwise the next tick does.

*FASTRAND_CLONES_UNDETECTED*
	Nothing is known to tell the kernel of a clone. Clones repeat each other for
	as long as *getrandom* does, such as until an agent in the guest reseeds it.

The library reads the tick in place, in the vDSO's data. Where it finds none, as
with no vDSO, each call asks the clock instead, and is slower.

*fastrand_get_witnesses* is for a buffer that cannot be a reserve. Set
_size_, call it before each refill, and refill from the same generator. Bytes
count only if, after they are copied out, each of the two _words_ still equals its
entry in _values_. No word tells of a fork, so keep that buffer in memory with
*MADV_WIPEONFORK*. *-ENOTSUP* means that there is no state, or no such words:
keep none. Two words have room for only half the tick beside another witness,
and that half can recur, so a reserve is the safer choice.

# SAFETY

*Threads and children*
	No byte is given twice across threads, *fork*(2) or a raw *clone*(2). The
	state lies in memory that the kernel wipes in a child. Output that was being
	made during another thread's *fork*(2) is made again under a new key.

*Signal handlers*
	Every call but those named _new_, _copy_ or _free_, and a reserve's, may be
	made from a handler with 8 KiB of stack to spare, whatever CFLAGS the library
	was built with, short of a sanitizer. A handler may also fork, switch
	context, or leave by
	*longjmp*(3). A seeded instance is the exception: a call that finds another
	unfinished on it fails.

*Stateless calls*
	A call that cannot use the state takes its bytes from *getrandom*(2), or
	from a generator seeded for that call alone. That is as safe, and about as
	slow as the system call. It happens when another call holds the state, when
	there is no memory, and where *MADV_WIPEONFORK* does not work (gVisor,
	qemu-user, Linux before 4.14). After a *longjmp* out of a call, it lasts
	until a call is made from about the same depth of the stack, or from up to
	2 KiB above.

*Past output*
	When a call returns, the key has moved on, and the bytes given are gone from
	the buffer and the stack. Built for x86 or arm64 by GCC 11, Clang 15 or
	later, the library clears its scratch registers too. The state is left out
	of core dumps, and wiped when its thread ends or the library is unloaded.

*Resources*
	A thread's first call takes 8 KiB, or one page if that is larger, from
	mappings that hold 128 states each. No later call allocates. States are locked
	in memory up to an eighth of *RLIMIT_MEMLOCK*, for each copy of the library, and
	stay locked for the next thread. The library has no thread-local data, so any
	number of plug-ins can link the archive. No descriptor stays open: a seed opens
	the device with signals blocked, and verifies it. The devices' pages stay
	mapped, but do not keep the module loaded; a module loaded later is found at
	the next seed. *dlclose*(3) leaves the shared library loaded.

*System calls*
	Once the library is loaded, a *seccomp*(2) filter must allow *getrandom* and
	*clock_gettime*, and must not kill for *mmap*, *munmap*, *madvise*, *mlock*,
	*prlimit64*, *getpid*, the *stat* family, *rt_sigprocmask*, *openat*, *ioctl*,
	*read*, *close*, *membarrier* or *write*. Loading it also takes *getdents64*,
	and an instance, a reserve or an alphabet takes whatever *malloc*(3) does.

# ERRORS

Any call that draws or seeds can fail in these ways. Its output is then zeros, or
an empty string, and a later call may succeed. *fastrand_strerror* gives a static
phrase for any error that a call returns.

[[ *Error*
:[ *Cause*
|  -ENOSYS, -EPERM
:  The getrandom system call is missing, or was refused
|  -EIO
:  The instance's entropy callback failed
|  -ETIME
:  A clock cannot be read
|  -EBADMSG
:  The cipher failed its self-test
|  -EBUSY
:  Another call is unfinished on a seeded instance
|  -EINVAL
:  The output is NULL, or an array is larger than memory

# LIMITS

- What a program already holds at a snapshot is in every clone. A call that is
  disturbed by four forks or changes of a witness keeps its earlier part.
- Memory that could not be locked may reach swap. Hibernation writes all memory
  to disk.
- A signal in the middle of a call saves the registers on the stack, where the
  library cannot wipe them.
- During a request the key is on the thread's stack, where a core dump or a
  child of another thread would get it. After *fork*(2) the parent notices;
  after a raw *clone*(2) or *\_Fork*(3) it does not.
- Tasks that run at once in the same memory with the same thread pointer
  (*CLONE_VM* without *CLONE_SETTLS*) are one thread to the library, as to libc,
  and must not both call it. A context that a handler switches out in mid-call
  must go on in the same thread, and keep its stack where it is.
- Free each reserve before a plug-in is unloaded, or its bytes stay in memory.
- Unloading a plug-in does not free another thread's state that a jump has left,
  or, in a sandbox, the states of a process whose other threads still have some.
- After *fastrand_enter_strict_sandbox*, a process that *criu*(8) has restored
  notices a raw *clone*(2) or *\_Fork*(3) only at the next tick.
- A stateless call of a sandboxed instance does not notice a raw *clone*(2) or
  *\_Fork*(3) by a handler that interrupts it.

# ENVIRONMENT

Both are read at the first call. Set-user-ID and set-group-ID programs ignore
them.

*FASTRAND_ALGORITHM*
	The threads' generator. With an unknown name, threads use *auto*, the status
	shows *BAD_ENVIRONMENT*, and an unseeded instance that names no algorithm is
	refused.

*FASTRAND_DEVICE*
	*off* gives every generator *FASTRAND_NO_DEVICE*, so that *criu*(8) can
	checkpoint the process. *on* is the default. Any other value is ignored, and
	the status shows *BAD_DEVICE_VARIABLE*.

# SEE ALSO

*fastrand*(1), *fastrand*(4), *getrandom*(2), *arc4random*(3)
