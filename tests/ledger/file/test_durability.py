"""No acknowledged entry is lost to a crash, to other writers or to damage."""

import errno
import json
import multiprocessing
import os
import random
import time
import zlib
from pathlib import Path

import filelock
import pytest

import warledger
from kit import campaign_of, hero, refused, write
from warledger import DamagedLedger, StorageError

# A forked child starts in a millisecond. Windows has only the slower way.
processes = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture
def small(tmp_path):
    campaign = campaign_of(hero(exp=3), path=tmp_path / "small.jsonl")
    campaign.note("Sjöberg")
    return campaign


def resealed(line, old, new):
    body = line.replace(old, new)[: -len(',"crc":"00000000"}')]
    return b'%b,"crc":"%08x"}' % (body, zlib.crc32(body))


def test_a_file_cut_at_every_byte_of_its_last_entry(small):
    data = small.path.read_bytes()
    start = data.rindex(b"\n", 0, -1) + 1
    for cut in range(start + 1, len(data) - 1):
        campaign = warledger.open(write(f"cut-{cut}.jsonl", data[:cut]))
        assert (len(campaign), "half-written" in campaign.warnings[0]) == (3, True)
        assert "moved to" in campaign.note("Next").warnings[0]
        assert Path(f"cut-{cut}.jsonl.torn-1").read_bytes() == data[start:cut]
        assert [note.text for note in warledger.open(campaign.path).state().notes] == ["Next"]


def keep_writing(path, pipe, life):
    """A disk that takes a little at a time, since a kill never lands inside one whole write."""
    write_some = os.write
    os.write = lambda handle, data: time.sleep(0.001) or write_some(handle, data[:1000])
    campaign = warledger.open(path)
    for number in range(10_000):
        campaign.battle(
            {"name": f"{life}-{number}", "date": "2026-01-01", "unit": ["Hero", "Foe"], "note": "x" * 9000}, force=True
        )
        pipe.send(f"{life}-{number}")


@pytest.mark.slow
def test_a_writer_killed_again_and_again_loses_nothing_that_it_acknowledged(small):
    chance, fresh, torn = random.Random(1), small.path.read_bytes(), 0
    for life in range(200 if hasattr(os, "fork") else 30):
        if life % 10 == 0:
            path, acknowledged = write(f"killed-{life}.jsonl", fresh).absolute(), set()
        ours, theirs = processes.Pipe(duplex=False)
        writer = processes.Process(target=keep_writing, args=(path, theirs, life))
        writer.start()
        theirs.close()
        acknowledged.add(ours.recv())
        time.sleep(chance.random() * 0.02)
        writer.kill()
        writer.join()
        try:
            while True:
                acknowledged.add(ours.recv())
        except (EOFError, OSError):
            ours.close()
        state = (campaign := warledger.open(path)).state()
        assert all("half-written" in warning for warning in campaign.warnings)
        torn += len(campaign.warnings)
        assert acknowledged <= {battle.name for battle in state.battles}
        assert state.unit("Foe").exp == state.unit("Hero").exp - 3 == len(state.battles)
    assert torn


def compete(path, number, start):
    campaign = warledger.open(path, lock_timeout=120)
    start.wait()
    try:
        campaign.spend("Hero", "CC")
    except warledger.Refusal:
        campaign.note(f"{number} was too late")
    for index in range(10):
        campaign.note(f"{number}-{index}")


def test_eight_writers_at_once(small):
    start = processes.Barrier(8)
    writers = [processes.Process(target=compete, args=(small.path, number, start)) for number in range(8)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    notes = [note.text for note in small.state().notes]
    assert sorted(note for note in notes if "-" in note) == [f"{n}-{i}" for n in range(8) for i in range(10)]
    assert (sum("late" in note for note in notes), small.unit("Hero").exp, small.unit("Hero").stats["CC"]) == (7, 0, 13)
    assert small.state() == warledger.open(small.path).state()


def test_an_open_campaign_notices_a_file_replaced_under_it_and_keeps_what_that_lacks(small):
    other = small.copy("other.jsonl")
    other.spend("Hero", "MW")
    small.note("Only here")
    other.path.replace(small.path)
    assert (small.unit("Hero").stats["MW"], len(small.state().notes)) == (13, 1)
    assert "lacks 1 entry" in small.warnings[0]
    small.merge("small.jsonl.replaced-1")
    assert len(warledger.open(small.path).state().notes) == 2


def test_without_following_reads_stay_put_until_a_refresh_or_an_action(small):
    still = warledger.open(small.path, follow=False)
    small.spend("Hero", "CC")
    assert still.unit("Hero").exp == 3
    with pytest.raises(warledger.Refusal):
        still.spend("Hero", "CC")
    small.undo()
    assert (still.unit("Hero").exp, still.refresh(), still.unit("Hero").exp) == (0, True, 3)


def test_whole_lines_lost_from_the_end_are_noticed(small):
    small.path.write_bytes(b"".join(small.path.read_bytes().splitlines(keepends=True)[:-1]))
    assert "no longer has the latest entry" in warledger.open(small.path).warnings[0]


def test_a_changed_byte_anywhere_names_its_line_and_is_repaired(small):
    data, chance = small.path.read_bytes(), random.Random(2)
    ends = [offset for offset, byte in enumerate(data) if byte == 10]
    near_ends = {offset - back for offset in ends for back in range(1, 40)}
    for offset in sorted({*range(0, len(data), 23), *near_ends} - set(ends)):
        changed = chance.choice([byte for byte in range(33, 256) if byte != data[offset]])
        damaged = data[:offset] + bytes([changed]) + data[offset + 1 :]
        path = write(f"changed-{offset}.jsonl", damaged)
        with pytest.raises(DamagedLedger, match=f"line {data.count(10, 0, offset) + 1}:"):
            warledger.open(path)
        assert not warledger.verify(path).ok
        assert Path(warledger.repair(path).original).read_bytes() == damaged
        assert path.read_bytes() == data


def test_a_missing_line_anywhere_is_named_and_the_rest_is_saved(club):
    lines = club.path.read_bytes().splitlines(keepends=True)
    for index in range(len(lines) - 1):
        path = write(f"short-{index}.jsonl", b"".join(lines[:index] + lines[index + 1 :]))
        with pytest.raises(DamagedLedger, match=f"line {index + 1}:"):
            warledger.open(path)
        assert warledger.repair(path).original
        saved = {entry.id for entry in warledger.open(path).log()}
        assert saved >= {entry.id for entry in club.log() if entry.ref != index}


def test_a_line_in_the_file_twice_is_damage(small):
    data = small.path.read_bytes()
    path = write("twice.jsonl", data + data.splitlines(keepends=True)[-1])
    with pytest.raises(DamagedLedger, match="line 6"):
        warledger.open(path)
    assert warledger.repair(path).entries == 4


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EIO, "cannot be written")])
def test_a_write_that_fails_leaves_the_file_and_the_campaign_as_they_were(small, monkeypatch, number, cause):
    def fail(_):
        raise OSError(number, os.strerror(number))

    before = small.path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        refused(small, cause, small.spend, "Hero", "CC")
    assert small.path.read_bytes() == before
    assert small.spend("Hero", "CC").ref == 5


def in_a_child(function, *arguments):
    with processes.Pool(1) as pool:
        return pool.apply(function, arguments)


def write_past_the_limit(path):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 50,) * 2)
    with pytest.raises(StorageError) as caught:
        warledger.open(path).note("x" * 500)
    return str(caught.value)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_write_that_runs_out_of_room_halfway_is_taken_back(small):
    before = small.path.read_bytes()
    assert "cannot be written" in in_a_child(write_past_the_limit, small.path)
    assert small.path.read_bytes() == before


def read_and_try_to_write(path):
    campaign = warledger.open(path)
    campaign.note("Loads what writing needs, while that can still be read", dry_run=True)
    if os.geteuid() == 0:
        os.chroot(path.parent)
        os.chdir("/")
        os.seteuid(65534)
        campaign = warledger.open(Path("/", path.name))
    with pytest.raises(StorageError) as caught:
        campaign.note("No")
    return len(campaign), str(caught.value)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize(("file", "folder"), [(0o444, 0o777), (0o444, 0o555), (0o666, 0o555)])
def test_a_read_only_file_or_folder_can_still_be_read(small, tmp_path, file, folder):
    path = small.copy(tmp_path / "shelf" / "club.jsonl").path
    path.with_suffix(".jsonl.lock").unlink(missing_ok=True)
    path.chmod(file)
    path.parent.chmod(folder)
    entries, message = in_a_child(read_and_try_to_write, path)
    path.parent.chmod(0o755)
    assert (entries, "read-only" in message, path.read_bytes()) == (4, True, small.path.read_bytes())


def test_a_lock_held_too_long(small):
    campaign = warledger.open(small.path, lock_timeout=0.05)
    with filelock.FileLock(f"{small.path}.lock"):
        refused(campaign, "held its lock", campaign.note, "Waiting")
    assert campaign.note("Now").recorded


@pytest.mark.parametrize("data", [b"", b"name = 'x'\n", b'{"a": 1}\n', b"\x89PNG\r\n\x1a\n\0\0", b"[" * 100_000])
def test_a_file_that_is_not_a_ledger_is_left_alone(data):
    path = write("other.jsonl", data)
    for action in (warledger.open, warledger.repair, warledger.create):
        with pytest.raises(StorageError, match=r"other\.jsonl"):
            action(path)
    assert path.read_bytes() == data


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.rstrip(),
        lambda data: b"\n" + data.replace(b"\n", b"\n \n\n"),
    ],
)
def test_line_ends_a_bom_and_blank_lines_change_nothing(small, change):
    small.note("One\u2028line")
    data = change(small.path.read_bytes())
    campaign = warledger.open(write("saved.jsonl", data))
    assert (campaign.state(), campaign.warnings) == (small.state(), ())
    campaign.note("More")
    assert (len(warledger.open(campaign.path)), campaign.path.read_bytes().startswith(data)) == (6, True)


@pytest.mark.parametrize("index", [0, -1])
def test_a_newer_format_is_refused_and_left_untouched(small, index):
    lines = small.path.read_bytes().splitlines()
    lines[index] = resealed(lines[index], b'"format":%d' % (3 if index else 1), b'"format":4,"novelty":true')
    assert json.loads(lines[index])["format"] == 4
    path = write("newer.jsonl", data := b"\n".join(lines) + b"\n")
    for action in (warledger.open, warledger.repair, small.merge):
        with pytest.raises(warledger.NewerFormat, match="Upgrade"):
            action(path)
    assert path.read_bytes() == data
