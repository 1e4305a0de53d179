"""The order of writes, what a failing or a shared disk can do to them, and who may read what is written."""

import errno
import multiprocessing
import os
import re
import stat
from pathlib import Path

import pytest

import warledger
from kit import campaign_of, hero, refused, write
from warledger._file import disk

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root, to act as other accounts")
CLUB_GROUP = 4242


@pytest.fixture
def small(tmp_path):
    return campaign_of(hero(exp=3), path=tmp_path / "shelf" / "small.jsonl")


@pytest.fixture
def steps(monkeypatch):
    """Each sync, with what the file held at that moment, and each rename."""
    found, sync, rename = [], os.fsync, Path.replace

    def syncing(handle):
        status = os.fstat(handle)
        found.append(("sync", "folder" if stat.S_ISDIR(status.st_mode) else status.st_size))
        sync(handle)

    def renaming(path, target):
        found.append(("rename", Path(target).name))
        return rename(path, target)

    monkeypatch.setattr(os, "fsync", syncing)
    monkeypatch.setattr(Path, "replace", renaming)
    return found


def put_in_place(path, size=None):
    folder = [("sync", "folder")] if os.name == "posix" else []
    return [("sync", size or Path(path).stat().st_size), ("rename", Path(path).name), *folder]


def add_to(path, data):
    with Path(path).open("ab") as file:
        file.write(data)


def test_an_entry_is_written_and_then_synced_before_it_is_acknowledged(small, steps):
    small.note("Hello")
    assert steps == [("sync", small.path.stat().st_size)]


def test_a_new_file_is_synced_whole_then_renamed_and_then_its_folder_is_synced(steps):
    assert put_in_place(warledger.create("new.jsonl").path) == steps


def test_a_torn_tail_is_safely_aside_before_it_is_cut(small, steps):
    add_to(small.path, b'{"format":1,"id":"0')
    small.note("Hello")
    assert steps == [*put_in_place(f"{small.path}.torn-1"), ("sync", small.path.stat().st_size)]


def test_a_repair_keeps_the_original_safely_before_it_replaces_it(small, steps):
    add_to(small.path, b"rubbish\n")
    original = warledger.repair(small.path).original
    assert steps == [*put_in_place(original), *put_in_place(small.path)]


def fail_with(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.mark.skipif(os.name != "posix", reason="needs fcntl")
def test_macos_is_asked_for_a_full_sync_and_a_disk_without_one_gets_the_usual(small, steps, monkeypatch):
    asked = []
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda _, command: asked.append(command))
    small.note("On a Mac")
    assert (asked, steps) == ([51], [])
    monkeypatch.setattr("fcntl.fcntl", fail_with(errno.ENOTSUP))
    small.note("On its network share")
    assert steps == [("sync", small.path.stat().st_size)]
    monkeypatch.setattr("fcntl.fcntl", fail_with(errno.EIO))
    refused(small, "cannot be written", small.note, "On a failing disk")


def test_short_writes_are_carried_on(small, monkeypatch):
    real, sizes = os.write, []
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda handle, data: sizes.append(size := real(handle, data[:7])) or size)
        small.note("Written seven bytes at a time")
    assert (len(sizes) > 20, warledger.open(small.path).state().notes[0].text) == (
        True,
        "Written seven bytes at a time",
    )


def disk_with_room_for(room, patch, then=lambda: None):
    real = os.write

    def writing(handle, data):
        nonlocal room
        if not room:
            then()
            fail_with(errno.ENOSPC)()
        room -= (size := real(handle, data[:room]))
        return size

    patch.setattr(os, "write", writing)


@pytest.mark.parametrize("room", [0, 1, 40, 150])
def test_a_disk_that_fills_at_any_byte_leaves_the_file_as_it_was(small, monkeypatch, room):
    before = small.path.read_bytes()
    with monkeypatch.context() as patch:
        disk_with_room_for(room, patch)
        refused(small, "disk is full", small.spend, "Hero", "CC")
    assert small.path.read_bytes() == before
    assert small.spend("Hero", "CC").ref == 4


def test_taking_back_a_failed_write_spares_what_another_program_added(small, monkeypatch):
    with monkeypatch.context() as patch:
        disk_with_room_for(10, patch, then=lambda: add_to(small.path, b"theirs"))
        with pytest.raises(warledger.StorageError, match="disk is full"):
            small.note("Ours")
    assert small.path.read_bytes().endswith(b"theirs")


def test_a_full_disk_during_a_repair_or_a_copy_leaves_nothing_half_made(small, monkeypatch):
    add_to(small.path, b"rubbish\n")
    before = {path: path.read_bytes() for path in small.path.parent.glob("*.jsonl*")}
    monkeypatch.setattr(disk, "sync", fail_with(errno.ENOSPC))
    for job in (lambda: warledger.repair(small.path), lambda: warledger.create(small.path.with_name("new.jsonl"))):
        with pytest.raises(warledger.StorageError, match="disk is full"):
            job()
    left = {path: path.read_bytes() for path in small.path.parent.iterdir() if path.suffix != ".lock"}
    assert left == {small.path: before[small.path]}


@pytest.mark.parametrize("torn", [b"", b'{"format":1,'])
def test_an_old_size_from_a_network_share_cuts_off_nobody_s_entry(small, monkeypatch, torn):
    add_to(small.path, torn)
    small.refresh()
    old, real = small.path.stat(), Path.stat
    warledger.open(small.path).note("Theirs")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", lambda path, **how: old if path == small.path else real(path, **how))
        small.note("Ours")
    assert [note.text for note in warledger.open(small.path).state().notes] == ["Theirs", "Ours"]


def meanwhile(campaign, change):
    """Enlists, with something done to the file after the lock is taken and before the write."""
    return campaign.enlist({"name": "Reds", "unit": [hero("New")]}, progress=lambda *_: change())


@pytest.mark.parametrize("torn", [b"", b'{"format":1,'])
def test_bytes_that_arrive_without_the_lock_are_never_cut(small, torn):
    add_to(small.path, torn)
    before = small.path.read_bytes()
    with pytest.raises(warledger.StorageError, match="without its lock"):
        meanwhile(small, lambda: add_to(small.path, b'"id":"more'))
    assert small.path.read_bytes() == before + b'"id":"more'


def test_a_chmod_is_no_change_to_the_ledger(small, monkeypatch):
    assert meanwhile(small, lambda: small.path.chmod(0o660)).recorded
    small.path.chmod(0o640)
    monkeypatch.setattr(disk, "read_ledger", fail_with(errno.EIO))
    assert small.note("The file is not read again from the top").recorded


def test_a_write_that_would_pass_the_limit_is_refused(small, monkeypatch):
    other = small.copy()
    other.note("x" * 500)
    monkeypatch.setattr(disk, "LARGEST_LEDGER", small.path.stat().st_size + 400)
    refused(small, "limit of 1 GB", small.note, "x" * 500)
    refused(small, "limit of 1 GB", small.merge, other)
    refused(other, "limit of 1 GB", other.copy, "copy.jsonl")
    small.note("This fits")
    assert len(warledger.open(small.path)) == 4


def make_every_side_file(campaign):
    older = campaign.path.read_bytes()
    add_to(campaign.path, b'{"format":1,')
    campaign.note("Sets a torn tail aside")
    write(campaign.path, older)
    campaign.refresh()
    add_to(campaign.path, b"rubbish\n")
    warledger.repair(campaign.path)
    files = sorted(campaign.path.parent.iterdir())
    assert [path.suffix for path in files] == [".jsonl", ".lock", ".original-1", ".replaced-1", ".torn-1"]
    return [path.stat() for path in files]


@posix
@pytest.mark.parametrize("mode", [0o600, 0o660, 0o664])
def test_side_files_have_the_ledger_s_permissions(small, mode):
    small.path.chmod(mode)
    assert {stat.S_IMODE(status.st_mode) for status in make_every_side_file(small)} == {mode}


@posix
def test_a_spell_as_read_only_leaves_the_lock_writable_by_its_owner(small):
    small.path.chmod(0o444)
    warledger.repair(small.path)
    assert stat.S_IMODE(Path(f"{small.path}.lock").stat().st_mode) == 0o644


def test_a_site_that_cannot_be_finished_writes_no_page(small, monkeypatch):
    Path("site", "unit-hero.html").mkdir(parents=True)
    with pytest.raises(warledger.StorageError, match="not a file"):
        warledger.reports.site(small, "site")
    Path("site", "unit-hero.html").rmdir()
    real = disk.write_whole

    def until_the_units(path, *arguments, **how):
        return fail_with(errno.ENOSPC)() if "unit" in path.name else real(path, *arguments, **how)

    monkeypatch.setattr(disk, "write_whole", until_the_units)
    with pytest.raises(warledger.StorageError, match="disk is full"):
        warledger.reports.site(small, "site")
    assert list(Path("site").iterdir()) == []


@as_root
def test_side_files_and_a_repaired_ledger_keep_its_owner_and_group(small):
    os.chown(small.path, 1001, CLUB_GROUP)
    assert {(status.st_uid, status.st_gid) for status in make_every_side_file(small)} == {(1001, CLUB_GROUP)}


def become(account, groups, folder, job):
    job(warledger.open(folder / "small.jsonl").copy(folder.parent / "warm-up.jsonl"))  # Loads what the job needs.
    (folder.parent / "warm-up.jsonl").unlink()
    os.chroot(folder)
    os.chdir("/")
    os.setgroups(groups)
    os.setgid(account)
    os.setuid(account)
    job(warledger.open("/small.jsonl", lock_timeout=0.05))


def as_another_account(campaign, job, groups=(CLUB_GROUP,)):
    campaign.path.parent.chmod(0o777)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        pool.apply(become, (1002, groups, campaign.path.parent, job))


def add_a_note(campaign):
    campaign.note("From the second account")


def damage_and_repair(campaign):
    add_to(campaign.path, b"rubbish\n")
    warledger.repair(campaign.path)


@as_root
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
class TestTwoAccounts:
    @pytest.fixture
    def shared(self, small):
        """Shared with the group only after its lock was made."""
        os.chown(small.path, 0, CLUB_GROUP)
        small.path.chmod(0o660)
        return small

    def test_the_second_can_record(self, shared):
        as_another_account(shared, add_a_note)
        assert len(shared.state().notes) == 1

    def test_and_still_waits_for_the_lock(self, shared):
        import filelock

        with filelock.FileLock(f"{shared.path}.lock"), pytest.raises(warledger.StorageError, match="held its lock"):
            as_another_account(shared, add_a_note)

    def test_a_lock_that_it_cannot_even_read_is_named(self, shared):
        Path(f"{shared.path}.lock").chmod(0o600)
        with pytest.raises(warledger.StorageError, match=r"small\.jsonl\.lock: this lock belongs to another account"):
            as_another_account(shared, add_a_note)

    def test_its_repair_keeps_the_group(self, shared):
        as_another_account(shared, damage_and_repair)
        assert (shared.path.stat().st_gid, stat.S_IMODE(shared.path.stat().st_mode)) == (CLUB_GROUP, 0o660)

    def test_a_group_that_it_cannot_keep_does_not_pass_its_rights_on(self, shared):
        os.chown(shared.path, 1002, CLUB_GROUP)
        shared.path.chmod(0o664)
        as_another_account(shared, damage_and_repair, groups=())
        assert (shared.path.stat().st_gid, stat.S_IMODE(shared.path.stat().st_mode)) == (1002, 0o644)


@pytest.mark.parametrize("line", [0, 2])
@pytest.mark.parametrize("digit", [b"2", b"7", b"9"])
def test_a_flipped_bit_in_a_format_is_damage_and_not_a_later_release(small, line, digit):
    lines = (whole := small.path.read_bytes()).splitlines(keepends=True)
    lines[line] = re.sub(rb'"format":\d', b'"format":' + digit, lines[line])
    with pytest.raises(warledger.DamagedLedger, match=f"line {line + 1}"):
        warledger.open(write(small.path, b"".join(lines)))
    warledger.repair(small.path)
    assert small.path.read_bytes() == whole


@pytest.mark.parametrize("name", ["Aux", "nul", "COM1", "Season 2: Mars", "C: the third", 'Who? "Us" <3 *|'])
def test_any_title_is_a_plain_file_on_every_system(name):
    campaign = warledger.create(name)
    assert not set(campaign.path.name) & set('<>:"|?*')
    assert campaign.path.stem.upper() not in ("AUX", "NUL", "COM1")
    assert (warledger.open(name.lower()).state().name, warledger.campaigns()) == (name, (campaign.path,))


def test_titles_that_differ_are_different_files():
    assert warledger.create("Mars: 2").path != warledger.create("Mars? 2").path


@posix
def test_a_file_that_1_0_0_named_as_it_was_typed_is_still_found(tmp_path):
    path = warledger.create(tmp_path / "data" / "warledger" / "Season 2: Mars.jsonl").path
    assert warledger.open("Season 2: Mars").path == path


@pytest.mark.skipif(os.name != "nt", reason="only Windows has such names")
@pytest.mark.parametrize(
    ("name", "cause"), [("aux.jsonl", "for a device"), ("Season 2: Mars.jsonl", "does not allow :")]
)
def test_a_path_that_is_no_plain_file_on_windows_is_refused(name, cause):
    for job in (lambda: warledger.create(name), lambda: warledger.reports.save("text", name)):
        with pytest.raises(warledger.InputError, match=cause):
            job()


def test_two_hard_links_to_one_ledger_share_its_lock(small):
    os.link(small.path, "other name.jsonl")
    other = warledger.open("other name.jsonl", lock_timeout=0)

    def write_through_the_other():
        with pytest.raises(warledger.LedgerError, match="lock"):
            other.note("At the same time")

    small._ledger.store.locked(write_through_the_other)
    assert other.note("Afterwards").recorded
