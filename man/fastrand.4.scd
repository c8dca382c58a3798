fastrand(4)

# NAME

fastrand - fast per-CPU cryptographic random devices

# SYNOPSIS

*#include <fastrand_ioctl.h>*

# DESCRIPTION

The *fastrand* kernel module gives each CPU its own generators, seeded from the
kernel's. No state belongs to a process, so no byte is given twice across
threads or *fork*(2). It needs Linux 5.10 or later on x86-64 or arm64. Its build
looks for each feature in the kernel's headers, and never at the version, so it
suits kernels with backports.

_/dev/fastrand_ (mode 0666)
	The generator that *algorithm* names.

_/dev/fastrand-aes_, _/dev/fastrand-chacha20_, _/dev/fastrand-blake3_ (0666)
	One generator each: the CTR_DRBG of NIST SP 800-90A, with a 256-bit key
	unless *algorithm* names another size, and fast key erasure over ChaCha20 or
	BLAKE3. With *fips=1* on the kernel's command line only AES is offered; that
	does not make this a validated module.

_/dev/fastrand-ctl_ (0600; udev gives it to the group *fastrand*)
	Feeding, forced reseeds and self-tests. See *CONTROL NODE*.

## Reading

The ordinary nodes stand in for _/dev/urandom_, through *read*(2), *readv*(2),
*pread*(2), *splice*(2), *sendfile*(2) and io_uring, for 32-bit callers too.
Offsets are ignored. Linux 5.10 gives *sendfile* to no character device. Read
unbuffered: a buffer in the program repeats after a fork.

A read returns in full, up to the kernel's limit of 2 GiB less a page, unless a
bad page or a signal cuts it. A signal never cuts a read of a page or less.

Until the kernel's generator is ready, a read waits, or fails with *EAGAIN* under
*O_NONBLOCK* or *RWF_NOWAIT*, and *poll*(2) does not report the node readable.
If a cipher reports an error, the read fails with *EIO*, and the generator is
seeded afresh for the next.

## Writing

What anyone writes is hashed into a pool, which is added to later seeds. It earns
no entropy credit and causes no reseed.

## Reseeding

A read shorter than *buffer_size* comes from the CPU's buffer, which one
generator _request_ fills. A longer one takes a request for every 16 KiB. Every
request replaces the key, and bytes are wiped as they are given out.

A generator reseeds, and drops its buffer, when it reaches a limit of time, bytes
or requests, when its CPU has been offline, and before its next output whenever
the _generation_ has risen. The generation rises on a clone of the virtual
machine, a resume, a feed and a forced reseed.

Wherever *getrandom*(2) would differ between two copies of a machine, a read
differs at most two clock ticks (jiffies) later. For that, all output takes in
bytes that the kernel's generator gave during the same tick. The first small
reads of a tick on each CPU, 16 reads of 16 bytes or one of 1280, have the
kernel's bytes XORed over the generator's. Any more, and the generator reseeds.
That counts as a reseed by *time*. So *reseed_interval* matters only where reads
are rare.

With _prediction resistance_, every request reseeds first and bypasses the buffer.

## Clones of a virtual machine

A hypervisor changes a _witness_ before a restored snapshot runs: the 16 bytes of
its VMGENID device, or a word of its vmclock page. The module finds both through
ACPI or the device tree, and needs no driver for either. It looks at them before
every read from the buffer and every request, and raises the generation if one
has changed.

The kernel's generator is then still the same in every clone. So each seed also
takes in the VMGENID bytes, the CPU's random instruction and the clocks.

When nobody reads, each CPU that is busy looks every 10 ms, by a timer that wakes
no idle one. An idle machine learns of the restore from the hypervisor's
notification. Where none can come, as with vmclock alone, it is woken ten times a
second.

## The kernel's generator

When a witness has changed, after a resume, and once at the load, the module mixes
the same three things into the kernel's own generator, and makes it reseed. It
credits no entropy. So while a process is running, *getrandom*(2), its vDSO,
_/dev/urandom_ and the kernel's own users differ within 20 ms. For this the module
must find _/dev/urandom_ when it is loaded.

## Acting on a clone

A new VMGENID, a new generation count of vmclock's, and *FASTRAND_IOC_CLONED* each
count as a clone. A live migration and a resume do not. Nor does vmclock's marker
of disruptions, which is all that QEMU 10 gives, since a migration changes it too.

Once the kernel has reseeded, _clones_ rises, and a *change* uevent is sent with
*FASTRAND_EVENT=clone* and *FASTRAND_CLONES=*_count_. udev then starts
_fastrand-cloned.target_, which any unit can name in *WantedBy=*.

# PARAMETERS

Give them to *modprobe*(8), or in _/etc/modprobe.d/fastrand.conf_:

	options fastrand backend=builtin reseed_interval=30

A bad value refuses the load, and the kernel's log names the cause. A driver or a
builtin cipher that fails its self-test is logged and passed over, and the load is
refused only if none is left. The last five can be changed in _/sys/module/fastrand/parameters/_.

*algorithm* (*auto*)
	*aes128*, *aes192*, *aes256*, *chacha20*, *blake3*, *auto* or *fastest*. *auto* is *aes256*
	where the CPU has AES instructions and the driver is known to use them, or the
	kernel is in FIPS mode, and otherwise *chacha20*. The kernel's table-based AES
	can leak its key through timing; the log warns when it is asked for.

	*fastest* is *blake3* where AES would run without AES instructions, or without
	VAES while BLAKE3 runs on AVX-512. Otherwise, and in FIPS mode, it is *aes256*.
	It does not change *backend*.

*backend* (*kernel*)
	*kernel* runs AES and ChaCha20 on the crypto API's best driver that runs on the
	CPU; offload engines are passed over. Keys are set under a lock, so only
	drivers known never to sleep are accepted: the kernel's own for x86-64 and
	arm64, except *ctr-aes-neonbs*. For any other, where the kernel lacks the
	cipher, or after a wrong answer in the self-test, that generator runs on the
	builtin cipher, also with *fips=1*. The log says why, and the node's _backend_
	file shows *builtin*.

	*builtin* runs fastrand's own vector code, which has VAES and AVX-512, and a
	constant-time AES for CPUs without AES instructions. BLAKE3 is always builtin.

*prefer_avx512* (0)
	The builtin ciphers keep to 256-bit registers on the CPUs where the kernel's
	own code does, because 512-bit ones lower their clock: Intel's Skylake-X (with
	Cascade Lake and Cooper Lake), Ice Lake and Tiger Lake. 1 runs the 512-bit code
	there too.

*personalization* (empty)
	Up to 128 bytes that go into every generator's first seed.

*buffer_size* (4096)
	A multiple of 64 from 0 to 8192. With 0, every read is a request.

*reseed_kernel* (1)
	0 leaves the kernel's own generator alone.

*prediction_resistance* (0)
	1 turns it on for all readers.

*reseed_interval* (60)
	Seconds, from 1 to 86400.

*reseed_bytes* (1073741824)
	From 65536 to 2^62.

*reseed_requests* (1048576)
	From 1 to 2^48.

# IOCTLS

Structures grow only at their end, and the request number carries their size.
Fields that the module does not know read as zero, and must be zero when passed
in (*E2BIG*). Unknown flags give *EINVAL*.

*FASTRAND_IOC_GET_INFO* (_struct fastrand_device_info_)
	The node's generator and driver, and *FASTRAND_DEVICE_MAGIC*.

*FASTRAND_IOC_GET_FLAGS*, *FASTRAND_IOC_SET_FLAGS* (_\_\_u32_)
	The open file's flags. *FASTRAND_FILE_PREDICTION_RESISTANCE* turns prediction
	resistance on for it alone.

*FASTRAND_IOC_GENERATE* (_struct fastrand_device_request_)
	A read whose every request takes up to 256 bytes of additional input (more
	gives *EMSGSIZE*). _flags_ applies to this call. Returns the bytes written.

*RNDGETENTCNT* (_int_)
	256 once the kernel's generator is ready, and 0 before. The privileged ioctls
	of *random*(4), and those of the control node, fail here with
	*EPERM*, even for root.

# MAPPED PAGES

Any user can *mmap*(2) either of two pages, one at a time, with *PROT_READ*.
Neither can be made writable. Once the file is closed, a mapping does not keep
the module loaded, and it stays readable after an unload. _/proc/pid/maps_ shows
it as "/dev/fastrand (deleted)".

The *generation page*, at offset 0, shows _struct fastrand_page_: the generation
and these flags. A program with a generator of its own reads the generation
before seeding, and compares it before and after each output. *libfastrand*(3)
does.

*FASTRAND_PAGE_CLONES_DETECTED*
	A clone raises the generation, whether or not anyone reads the device.

*FASTRAND_PAGE_READS_DIFFER_AT_ONCE*
	_clone_detection_level_ is *immediate*.

*FASTRAND_PAGE_VMCLOCK*
	The vmclock page can be mapped.

*FASTRAND_PAGE_UNLOADED*
	The module has gone. It set the flags to this alone, and then raised the
	generation for the last time. A module loaded later has a new page.

The *vmclock page*, at an offset of one page, is the hypervisor's own, as
_linux/vmclock-abi.h_ defines it. Where the machine has none, or it does not fill
one of the kernel's pages, *mmap* fails with *EINVAL*. The VMGENID bytes are
never shown, since they go into seeds.

# CONTROL NODE

Whoever can open it for writing may use it. Only *FASTRAND_IOC_CLONED* needs a
capability.

*write*(2), *RNDADDENTROPY*
	A feed: mixed into the pool, it raises the generation. It never waits. The
	claimed entropy is ignored, since every seed also comes from the kernel.

*FASTRAND_IOC_RESEED*, *RNDRESEEDCRNG*
	Raises the generation.

*FASTRAND_IOC_CLONED* (_\_\_u32_, which must be 0)
	Declares that the machine is a new clone, and returns once that has been
	announced. It needs *CAP_SYS_ADMIN*. *fastrand reseed --clone* uses it.

*FASTRAND_IOC_SELFTEST*
	Repeats the known-answer test of each cipher; readers do not wait for it. It
	fails with *EBADMSG* if a cipher has given a wrong answer, now or before. That
	cipher's buffered bytes are never given out, and its nodes fail every read
	with *EIO* until the module is loaded again. The other ciphers go on. Any other
	error means that a test could not run, and changes nothing.

*poll*(2), *RNDGETENTCNT*
	For *reseed_interval* after a feed, the node is not writable and reports 256
	bits; then it is writable and reports 0. So *rngd -o /dev/fastrand-ctl* feeds
	once an interval and sleeps in between.

# FILES

Each file in _/sys/class/misc/fastrand/_ holds one value. The folders of the other
ordinary nodes have the first four.

_generator_, _driver_, _backend_
	What runs, such as *aes256*, *ctr-aes-aesni* and *kernel*.

_builtin_driver_
	The cipher that *backend=builtin* runs, or would run, such as *aes-vaes512*.

_selftest_, _last_selftest_
	*passed* or *failed*, and the Unix time of the latest self-test that reached a
	verdict, the load's included.

_generation_
	Starts at 1.

_clones_
	How many clones have been announced since the load. After reading it,
	*poll*(2) for *POLLPRI* to wait for the next.

_kernel_protection_
	What reseeds the kernel's generator in a clone: the *module*; the kernel's
	driver, if the hypervisor's *notice* comes; the module from the *clocks* alone;
	or *none*.

_clone_detection_
	1 if a clone of the virtual machine raises the generation, and otherwise 0.

_clone_detection_level_
	*immediate*, *reported* or *none*. See *LIMITS*.

_clone_detection_source_
	*none*, or those of these that apply, with spaces between: *vmgenid* and
	*vmclock*, for the witnesses that are watched, and *kernel*, while the
	kernel's vmgenid driver is bound to a device.

_counters/_
	Totals over all nodes and CPUs. They reveal other users' activity, so only
	root and the group *fastrand* can read them: _bytes_, _reads_, _last_reseed_
	(Unix time, or 0), and _reseeds\__ followed by *initial*, *time*, *bytes*,
	*requests*, *clone*, *resume*, *feed*, *forced*, *hotplug* or
	*prediction_resistance*. Generators reseed only when read, and one that has
	missed several rises of the generation counts the last cause.

# LIMITS

What clones of a virtual machine can share depends on _clone_detection_level_:

*immediate*
	Only a read that was under way at the snapshot: of a long one, the part
	already made and one request more. This level needs VMGENID, or vmclock and a
	CPU with a random instruction.

*reported*
	A clone raises the generation, but that promises less. If the only source is
	*kernel*, the report comes a moment after the clone starts to run, and what is
	read before it repeats. With vmclock and no random instruction, only the
	clocks tell the clones' seeds apart.

*none*
	Clones can repeat each other for as long as _/dev/urandom_ does, and two ticks
	more.

A hypervisor that restores a snapshot without changing a witness is not noticed at
any level. Of the hypervisors, only QEMU has been run.

Until _/dev/fastrand_ exists, opening another node fails with *ENODEV*. An open
node keeps the module from unloading. Unloading wipes every key.

# SEE ALSO

*fastrand*(1), *libfastrand*(3), *fastrandd*(8), *random*(4)
