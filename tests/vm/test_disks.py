"""fill and verify on block devices. The tests share one guest, and each leaves its disks free."""

import json
import subprocess

import pytest

from tests.vm.targets import TARGETS
from tools.debian import unpack
from tools.paths import BUILD

MIB, GIB, TIB = 1 << 20, 1 << 30, 1 << 40
SECTORS_A_MIB = MIB // 512
SIZES = {"vda": 5 * MIB + 512, "vdb": 3 * MIB + 4096, "vdc": 3 * TIB, "vdd": 16 * MIB}
SIZES["vde"] = 4 * GIB + 256 * MIB
MODULES = ["virtio_pci", "virtio_blk", "dm_mod", "dm_zero", "loop", "ext4", "crc32c_generic"]
MODULES += ["vfat", "nls_cp437", "nls_ascii"]
SEED = "--seed example"


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disks")
    for name, size in SIZES.items():
        with (folder / name).open("wb") as image:
            image.truncate(size)
    return folder


@pytest.fixture(scope="module")
def guest(images):
    target = TARGETS["6.12"]
    image = target.image()
    image.add_program(BUILD / "fastrand")
    image.add_program("setpriv")
    # Unpacked, since installing it would rebuild the initramfs in the host's boot folder.
    root = unpack(["dmsetup", "libdevmapper1.02.1"], BUILD / "debian/dmsetup")
    image.add_unpacked_program(root, next(root.glob("**/sbin/dmsetup")))
    image.add_modules(*MODULES, "null_blk", "scsi_debug", "sd_mod")
    devices = []
    for name in SIZES:
        sector = 4096 if name == "vdb" else 512
        geometry = f"logical_block_size={sector},physical_block_size={sector}"
        devices += ["-drive", f"file={images / name},format=raw,if=none,id={name}"]
        devices += ["-device", f"virtio-blk-pci,drive={name},serial=SERIAL-{name},{geometry}"]
    with target.boot(image, qemu_arguments=devices) as running:
        running.run(f"modprobe -qa {' '.join(MODULES)}; until [ -b /dev/vde ]; do sleep 0.1; done")
        yield running


@pytest.fixture
def mapped(guest):
    """Makes a device-mapper device of pieces, each a size in MiB and a target."""

    def create(*pieces):
        table, start = "", 0
        for mib, kind in pieces:
            table += f"{start} {int(mib * SECTORS_A_MIB)} {kind}\n"
            start += int(mib * SECTORS_A_MIB)
        guest.run(f"printf '{table}' | dmsetup create --noudevsync test; dmsetup mknodes")
        return "/dev/mapper/test"

    yield create
    guest.run("dmsetup remove --noudevsync test")


@pytest.fixture
def card(guest):
    """Mounts a new FAT32 volume on /mnt. Ask for it after `mapped`, so that it is freed first."""

    def mount(device):
        guest.run(f"rm -f mnt.*; mkdosfs {device}; mount -t vfat {device} /mnt")

    yield mount
    guest.run("umount /mnt")


def linear(from_mib):
    return f"linear /dev/vdd {int(from_mib * SECTORS_A_MIB)}"


def stream(size, offset=0):
    words = f"bytes {size} --offset {offset} {SEED}".split()
    return subprocess.check_output([BUILD / "fastrand", *words])


def verify(guest, device, options=""):
    result = guest.attempt(f"fastrand verify {device} --json {SEED} {options}")
    found = json.loads(result.output)
    assert result.status == (found["verdict"] != "intact") and found["direct"]
    return found


def assert_refused(guest, images, device, cause):
    guest.run("sync")
    before = (images / "vdd").read_bytes()
    result = guest.attempt(f"fastrand fill {device} --yes {SEED}")
    assert result.status == 1 and cause in result.output, result
    assert (images / "vdd").read_bytes() == before


@pytest.mark.parametrize("name", ["vda", "vdb"])
def test_a_whole_disk_of_an_odd_size(guest, images, name):
    unasked = guest.attempt(f"echo yes | fastrand fill /dev/{name} {SEED}")
    assert unasked.status == 2 and not any((images / name).read_bytes())
    assert f"({SIZES[name]} bytes)" in unasked.output and f"SERIAL-{name}" in unasked.output
    assert "OK" in guest.run(f"fastrand fill /dev/{name} --yes --verify {SEED}")
    assert (images / name).read_bytes() == stream(SIZES[name])


def test_a_range_within_large_sectors_leaves_their_other_bytes(guest, images):
    guest.run("fastrand fill /dev/vdb --yes --seed before")
    before = (images / "vdb").read_bytes()
    guest.run(f"fastrand fill /dev/vdb --yes --verify --offset 1000 --size 10000 {SEED}")
    assert (images / "vdb").read_bytes() == before[:1000] + stream(10000, 1000) + before[11000:]


def test_verify_reads_the_medium_and_not_the_cache(guest, images):
    guest.run(f"fastrand fill /dev/vda --yes {SEED}")
    holder = guest.run("sleep 1000 </dev/vda >/dev/null 2>&1 & echo $!")
    cached = guest.run("md5sum /dev/vda")
    with (images / "vda").open("r+b") as image:
        image.seek(SIZES["vda"] - 512)
        image.write(bytes(512))
    found = verify(guest, "/dev/vda")
    assert guest.run(f"md5sum /dev/vda; kill {holder}") == cached
    assert found["zeroed"] == [{"offset": SIZES["vda"] - 512, "length": 512}]


@pytest.mark.slow
def test_an_offset_past_2_tib(guest, images):
    """Slow, since the emulated CPU skips 33 million requests of the stream."""
    offset = 2 * TIB + 512
    guest.run(f"fastrand fill /dev/vdc --yes --offset {offset} --size 1M {SEED}", timeout=900)
    with (images / "vdc").open("rb") as image:
        assert not any(image.read(2 * MIB))
        image.seek(offset)
        assert image.read(MIB) == stream(MIB, offset)


def test_a_range_past_the_end_and_a_mistyped_name_are_refused(guest):
    assert "passes the end" in guest.attempt("fastrand fill /dev/vda --size 6M --yes").output
    assert "no device" in guest.attempt("fastrand fill /dev/vdx --size 1M --yes").output
    guest.run("[ ! -e /dev/vdx ]")


def test_a_disk_with_a_partition_in_use_is_refused(guest, images):
    guest.run(
        r"""
        dd if=/dev/zero of=/dev/vdd bs=1M count=2 2>&1
        printf 'n\np\n1\n2048\n\nw\n' | fdisk -u /dev/vdd
        until [ -b /dev/vdd1 ]; do sleep 0.1; done
        mke2fs /dev/vdd1
        """
    )
    uses = [
        ("mount -t ext4 -o ro /dev/vdd1 /mnt", "umount /mnt", "/dev/vdd1 is mounted on /mnt"),
        ("mkswap /dev/vdd1; swapon /dev/vdd1", "swapoff /dev/vdd1", "/dev/vdd1 is swap space"),
        ("losetup /dev/loop0 /dev/vdd1", "losetup -d /dev/loop0", "loop device loop0"),
        (
            "echo 0 8 linear /dev/vdd1 0 | dmsetup create --noudevsync volume",
            "dmsetup remove --noudevsync volume",
            "vdd1 is held by the device-mapper (LVM, encryption or multipath) as volume",
        ),
    ]
    for begin, end, cause in uses:
        guest.run(begin)
        try:
            assert_refused(guest, images, "/dev/vdd", cause)
            assert_refused(guest, images, "/dev/vdd1", cause)
        finally:
            guest.run(end)
    assert "with 1 partition" in guest.run(f"fastrand fill /dev/vdd --yes {SEED}")


def test_both_carry_on_past_errors_and_list_them(guest, images, mapped):
    bad = {"offset": 3 * MIB // 2, "length": MIB // 128}
    device = mapped((1.5, linear(0)), (1 / 128, "error"), (1, "zero"), (2, linear(2)))
    result = guest.attempt(f"fastrand fill {device} --yes {SEED}")
    assert result.status == 1
    assert f"cannot write {bad['length']} bytes at offset {bad['offset']}" in result.output
    found = verify(guest, device)
    assert found["unreadable"] == [bad] and not found["corrupted"]
    assert found["zeroed"] == [{"offset": bad["offset"] + bad["length"], "length": MIB}]
    assert found["damaged"] == [{"offset": bad["offset"], "length": bad["length"] + MIB}]
    assert found["bytes"]["good"] == 7 * MIB // 2


@pytest.mark.parametrize(
    ("rest", "verdict"), [(linear(0), "wraps"), ("zero", "ends-early")], ids=["wraps", "drops"]
)
def test_a_drive_that_lies_about_its_size(guest, mapped, rest, verdict):
    device = mapped((2, linear(0)), *[(2, rest)] * 3)
    result = guest.attempt(f"fastrand fill {device} --yes --verify {SEED}")
    assert result.status == 1 and "false size" in result.output.lower()
    found = verify(guest, device)
    assert (found["verdict"], found["bytes"]["good"]) == (verdict, 2 * MIB)


def test_the_record_names_the_disk_and_serves_no_other(guest):
    guest.run("fastrand fill /dev/vda --yes --size 1M --save-seed /tmp/wipe.seed")
    named = json.loads(guest.run("cat /tmp/wipe.fill.json"))["target"]
    assert (named["kind"], named["size"], named["serial"]) == ("disk", SIZES["vda"], "SERIAL-vda")
    guest.run("ln -sf /dev/vda /tmp/renamed; dd if=/dev/vda of=/dev/vdb bs=1M count=1 conv=fsync")
    assert "OK" in guest.run("fastrand verify /tmp/renamed --seed-file /tmp/wipe.seed")
    other = guest.attempt("fastrand verify /dev/vdb --seed-file /tmp/wipe.seed")
    assert other.status == 1 and "another serial number" in other.output


def test_disks_that_take_turns_under_one_name_and_seed_each_keep_their_record(guest, mapped):
    device = mapped((1, linear(0)))
    guest.run(f"fastrand fill {device} --yes {SEED}")
    for mib, command in ((2, "fill --yes"), (1, "verify")):
        guest.run(f"""
            echo 0 {mib * SECTORS_A_MIB} {linear(0)} | dmsetup reload test
            dmsetup resume --noudevsync test
            fastrand {command} {device} {SEED}
        """)
    assert verify(guest, device)["written"] == MIB


def test_a_scsi_disk_is_recorded_with_its_model_and_serial(guest):
    guest.run("modprobe -a sd_mod scsi_debug; until [ -b /dev/sda ]; do sleep 0.1; done")
    guest.run(f"fastrand fill /dev/sda --yes --size 1M {SEED}")
    named = json.loads(guest.run("cat sda.fill.json"))["target"]
    assert named["model"] == "scsi_debug"
    assert named["serial"] == guest.run("tail -c +5 /sys/block/sda/device/vpd_pg80") != ""


def test_a_zoned_disk_is_refused_by_name(guest):
    guest.run("modprobe null_blk zoned=1 zone_size=4 gb=1 memory_backed=1")
    result = guest.attempt(f"fastrand fill /dev/nullb0 --yes --size 8M {SEED}")
    assert result.status == 1 and "is a zoned disk" in result.output
    assert guest.run("awk '{ print $5 }' /sys/block/nullb0/stat; rmmod null_blk") == "0"


@pytest.mark.parametrize(("user", "name_there"), [(0, "renamed"), (1000, "image")])
def test_the_file_of_a_loop_device_from_another_namespace_is_refused(guest, user, name_there):
    """The path that sysfs gives leads nowhere here, and only root may ask the loop device."""
    guest.run(f"""
        rm -rf /tmp/loop; mkdir -p /tmp/loop/here /tmp/loop/there /tmp/loop/other; cd /tmp/loop
        yes | head -c 65536 | tee here/image other/image >before
        ln here/image here/renamed
        chown -R {user} .
        unshare -m sh -ec 'mount --bind here there; losetup /dev/loop1 there/{name_there}'
    """)

    def fill(path):
        command = f"/usr/bin/setpriv --reuid={user} --regid={user} --clear-groups"
        return guest.attempt(f"cd /tmp/loop; {command} fastrand fill {path} --yes {SEED}")

    refused, unrelated = fill("here/image"), fill("other/image")
    guest.run("losetup -d /dev/loop1; cmp /tmp/loop/before /tmp/loop/here/image")
    assert refused.status == 1 and "loop device loop1" in refused.output
    assert unrelated.status == 0


def test_fat32_refuses_a_file_over_4_gib_at_once(guest, card):
    card("/dev/vdd")
    for options in ("--size 30G", "--offset 1P --size 4K"):
        result = guest.attempt(f"fastrand fill /mnt/test.bin {options}", timeout=30)
        assert result.status == 1 and "name a folder" in result.output
    assert guest.run("ls /mnt; find . -maxdepth 1 -name 'test.bin*'") == ""


@pytest.mark.parametrize("folder", ["/", "/mnt"], ids=["record-elsewhere", "record-on-the-card"])
def test_a_sound_card_is_filled_up_and_read_from_the_medium(guest, images, card, folder):
    card("/dev/vdd")
    guest.run("echo photo >/mnt/keep")
    said = guest.run(f"cd {folder}; fastrand fill /mnt/ --size 30G --verify {SEED}")
    assert "The volume is full" in said and "OK" in said
    free = int(guest.run("stat -f -c '%a * %S' /mnt | xargs expr"))
    assert free < 4096 + MIB * (folder == "/mnt")
    assert guest.run("cat /mnt/keep") == "photo"
    assert "unknown" not in guest.run(f"cd {folder}; fastrand verify /mnt --size 30G {SEED}")

    cached = guest.run("md5sum /mnt/*.fill")
    with (images / "vdd").open("r+b") as image:
        image.seek(image.read().index(stream(512, 8 * MIB)))
        image.write(bytes(512))
    assert verify(guest, "/mnt")["zeroed"] == [{"offset": 8 * MIB, "length": 512}]
    assert guest.run("md5sum /mnt/*.fill") == cached


@pytest.mark.parametrize(
    ("rest", "verdict"), [(linear(2), "wraps"), ("zero", "ends-early")], ids=["wraps", "drops"]
)
def test_a_fat32_card_that_lies_about_its_size(guest, mapped, card, rest, verdict):
    device = mapped((4, linear(0)), *[(2, rest)] * 4)
    card(device)
    result = guest.attempt(f"fastrand fill /mnt --verify {SEED}")
    assert result.status == 1 and "false size" in result.output.lower()
    guest.run(f"umount /mnt; mount -t vfat {device} /mnt")
    found = verify(guest, "/mnt")
    assert found["verdict"] == verdict
    assert found["written"] > 11 * MIB and 3 * MIB < found["bytes"]["good"] <= 4 * MIB


def test_a_card_that_wraps_over_its_own_file_system_is_not_passed(guest, mapped, card):
    card(mapped(*[(4, linear(0))] * 3))
    assert guest.attempt(f"fastrand fill /mnt --verify {SEED}").status == 1
    guest.run("echo 3 >/proc/sys/vm/drop_caches")
    found = verify(guest, "/mnt")
    assert found["verdict"] != "intact" and found["bytes"]["good"] <= 4 * MIB


def test_a_folder_of_devices_is_not_filled(guest):
    result = guest.attempt(f"fastrand fill /dev/ --size 1M {SEED}")
    assert result.status == 1 and "no device" in result.output


@pytest.mark.slow
def test_a_fat32_card_of_over_4_gib(guest, card):
    card("/dev/vde")
    assert "OK" in guest.run("fastrand fill /mnt --verify", timeout=1800)
    sizes = [int(size) for size in guest.run("stat -c %s /mnt/*").split()]
    assert sizes[:4] == [GIB] * 4 and 200 * MIB < sizes[4] < 256 * MIB
    assert json.loads(guest.run("cat mnt.fill.json"))["written"] == sum(sizes)
