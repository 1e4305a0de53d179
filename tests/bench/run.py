"""Times Warledger beside its references, and prints medians and ratios. See docs/reference/performance.md."""

import argparse
import compileall
import gc
import multiprocessing
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import crowd
import growth
import msgspec
import peer
from generate import STATS, Club, GutterballClub, generate
from msgspec.structs import replace

import warledger
import warledger_demo
from warledger import table
from warledger._file import cache, lines

SEASON = 3000
PEAK_MEMORY = """
import sys, warledger
warledger.open(sys.argv[1]).state()
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def timed(action, *arguments, **keywords):
    started = time.perf_counter()
    kept = action(*arguments, **keywords)
    elapsed = time.perf_counter() - started
    del kept  # Freeing a campaign is no part of opening it.
    return elapsed


def medians(rounds, *measures):
    """The measures take turns, so that a busy moment on the machine falls on all of them."""
    return [statistics.median(times) for times in zip(*([m() for m in measures] for _ in range(rounds)), strict=True)]


def row(label, seconds, remark="", met=None):
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"{label:<52}{seconds * 1000:>10,.2f} ms  {verdict:<7}{remark}", flush=True)


def within(label, times, limit):
    middle = statistics.median(times)
    row(label, middle, f"target {limit} ms; slowest {max(times) * 1000:.1f} ms", middle * 1000 < limit)


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def alone(action, *arguments):
    """Times an action in a process that has done nothing but import."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(timed, action, *arguments).result()


def opened(path):
    campaign = warledger.open(path)
    return campaign, campaign.state()


def events_read(path):
    campaign = warledger.open(path)
    return campaign, sum(1 for _event in campaign.events())


def decode_only(path):
    gc.disable()
    records = [lines.decode(line) for line in path.read_bytes().splitlines()[1:]]
    gc.enable()
    return records


def cold_open(path, default, tuned, events):
    ours, reading_only, floor, slow, fast = medians(
        7,
        lambda: alone(opened, path),
        lambda: alone(events_read, path),
        lambda: alone(decode_only, path),
        lambda: alone(default.replay),
        lambda: alone(tuned.replay),
    )
    row("msgspec decoding alone", floor)
    for label, theirs in (("as it comes", slow), ("tuned", fast)):
        row(f"eventsourcing, {label}", theirs, f"{events / theirs:,.0f} events a second")
    for label, taken, target in (("go through events()", reading_only, 2), ("apply every rule", ours, 0.7)):
        remark = f"{fast / taken:.2f}× the tuned peer's speed, target {target}×"
        row(f"Open with no cache, and {label}", taken, remark, fast / taken >= target)
    return ours


def formulas(gutterball, warzone):
    ours, usual = medians(7, lambda: alone(opened, gutterball), lambda: alone(opened, warzone))
    row(
        "The same, under Gutterball's formulas",
        ours,
        f"{ours / usual:.2f}× Warzone's time, target 2×",
        ours <= 2 * usual,
    )


def largest(path, usual, times_larger):
    ours, smaller = medians(3, lambda: alone(opened, path), lambda: alone(opened, usual))
    row(f"Cold open, {times_larger}× the events", ours, f"{ours / smaller:.1f}× the time")
    if sys.platform == "linux":
        megabytes = int(python("-c", PEAK_MEMORY, path)) / 1024
        print(f"{'  peak memory':<52}{megabytes:>10,.0f} MB")


def with_a_buyer(path):
    """An open copy of a ledger, and a way to time one purchase in it."""
    campaign = warledger.open(shutil.copy(path, path.with_suffix(".copy.jsonl")))
    campaign.enlist({"name": "Buyers", "unit": [{"name": "Buyer", "cost": 30, "exp": 9, "stats": STATS}]})

    def buy():
        elapsed = timed(campaign.spend, "Buyer", "MW")
        undoing.append(timed(campaign.undo))
        return elapsed

    undoing = []
    return buy, undoing


def recording(path, season, default):
    (buy, undoing), (buy_in_season, _) = with_a_buyer(path), with_a_buyer(season)
    ours, small, theirs = medians(200, buy, buy_in_season, lambda: timed(default.append))
    row("Recording a purchase, synced", ours)
    row("  eventsourcing's durable append", theirs, f"Warledger takes {ours / theirs:.2f}× as long", ours <= theirs)
    row("  the same purchase in a season", small, f"{ours / small:.2f}×, target 1.5×", ours <= 1.5 * small)
    within("Undoing a recent purchase", undoing, 16)


def reading(path, cold):
    campaign, dice = warledger.open(path), random.Random(1)
    state, refs = campaign.state(), campaign.refs(order="played")

    def why(unit):
        return [campaign.why(unit.name, figure) for figure in unit.figures()]

    def step(before, after):
        return warledger.diff(campaign.state(**before), campaign.state(**after))

    within("Why, for every figure of one unit", [timed(why, unit) for unit in dice.choices(state.units, k=50)], 16)
    middle = len(refs) // 2
    for name, key, points in (("now known", "at", refs), ("known then", "as_known", range(1, len(refs) + 1))):
        for direction, by in (("forward", 1), ("back", -1)):
            walk = [{key: points[middle + by * number]} for number in range(101)]
            campaign.state(**walk[0])
            within(f"A replay step {direction}, as {name}", [*map(timed, [step] * 100, walk, walk[1:])], 16)
        within(f"A jump, as {name}", [timed(campaign.state, **{key: dice.choice(refs)}) for _ in range(30)], 50)
    first = state.battles[0].ref
    (report,) = campaign.sheets(first)
    drawn = replace(report, winners=() if report.winners else (state.battles[0].sides[0].names[0],))
    (ours,) = medians(7, lambda: timed(campaign.amend, first, drawn, dry_run=True))
    row("Previewing a correction to the first battle", ours, f"{ours / cold:.2f}× a cold open", ours <= cold)


def command_line(season):
    unit = warledger.open(season).state().units[0].name
    ours, theirs = medians(
        21,
        lambda: timed(python, "-m", "warledger_tui", "show", unit, "--json", "-c", season),
        lambda: timed(python, "-c", "import msgspec, click, platformdirs"),
    )
    row("warledger show --json on a season, whole process", ours)
    row("  importing its three libraries", theirs, f"{ours / theirs:.2f}×, target 2×", ours <= 2 * theirs)


def forget_answers():
    shutil.rmtree(cache._folder(), ignore_errors=True)


def commands_beside_the_demo(path, scratch):
    demo = warledger_demo.build(scratch / "demo.jsonl").path
    units = {one: warledger.open(one).state().units[0].name for one in (path, demo)}

    def whole_process(name, ledger):
        return timed(python, "-m", "warledger_tui", name, *([units[ledger]] if name == "show" else []), "-c", ledger)

    for name in ("show", "roster", "todo", "standings"):
        on_the_decade, on_the_demo = partial(whole_process, name, path), partial(whole_process, name, demo)
        (uncached,) = medians(3, lambda run=on_the_decade: forget_answers() or run())
        on_the_demo()
        ours, theirs = medians(11, on_the_decade, on_the_demo)
        remark = f"{ours / theirs:.2f}× the demo's, target 1.5×"
        row(f"warledger {name}, whole process, cached", ours, remark, ours <= 1.5 * theirs)
        row("  with no cache", uncached, f"{uncached / theirs:.1f}×")
    written = shutil.copy(path, scratch / "written.jsonl")
    units[written] = units[path]

    def after_a_write(ledger):
        python("-m", "warledger_tui", "note", "A write", "-c", ledger)
        return whole_process("show", ledger)

    ours, theirs = medians(7, partial(after_a_write, written), partial(after_a_write, demo))
    row(
        "warledger show, straight after a write",
        ours,
        f"{ours / theirs:.2f}× the demo's, target 1.5×",
        ours <= 1.5 * theirs,
    )


def terminal_ui(path, season):
    import screen

    (uncached,) = medians(3, lambda: forget_answers() or screen.first_frame(path))
    warledger.Glance(path).state()
    bare, first, whole, in_a_season = medians(
        7,
        screen.bare_frame,
        lambda: screen.first_frame(path),
        lambda: screen.first_frame(path, "To do"),
        lambda: screen.first_frame(season),
    )
    row("A bare Textual app's first frame", bare)
    for label, taken in (("  the roster's, cached", first), ("  the roster's, on a season", in_a_season)):
        row(label, taken, f"{(taken - bare) * 1000:.0f} ms later, target 500 ms", taken - bare <= 0.5)
    for label, taken in (("  the roster's, with no cache", uncached), ("  every tab, with the history read", whole)):
        row(label, taken, f"{(taken - bare) * 1000:.0f} ms later")
    refs = warledger.open(path).refs(order="played")
    within("Key to paint in the history", screen.keys_in_history(path, refs[:-61:-1]), 16)
    within("Key to paint on the roster", screen.keys_on_the_roster(path, 30), 16)


def odds():
    volley = msgspec.toml.decode(Path(__file__).with_name("volley.toml").read_text("utf-8"))
    within("Odds for 30 models in 4 groups under 60 wounds", [timed(table.odds, volley) for _ in range(5)], 1000)
    within("Refusing odds with too many outcomes", [timed(growth.refusing_odds) for _ in range(5)], 1000)


def growing():
    print("Ten times the size, in processor time:")
    for case in growth.CASES:
        small, large = growth.measure(case)
        label = f"  {case.__name__.replace('_', ' ')}, {10 * growth.CASES[case]:,}"
        row(label, large, f"{large / small:.1f}× the time, target 15×", large / small <= 15)


def swiss_rounds(size):
    """The time that each of a season's seven rounds takes to pair."""
    campaign, times = warledger.create(), []
    campaign.enlist([{"name": f"Army {number}"} for number in range(size)])
    for day in range(1, 8):
        times.append(timed(campaign.pair_round, "swiss"))
        pairs = [pairing.armies for pairing in campaign.state().rounds[-1].pairings]
        reports = [
            {"date": f"2026-01-0{day}", "armies": pair, "winners": [pair[n % 3 % 2]]} for n, pair in enumerate(pairs)
        ]
        campaign.battle(reports, force=True)
    return times


def swiss():
    swiss_rounds(20)  # It loads the library that does the matching.
    small, large = swiss_rounds(20), swiss_rounds(200)
    middle, ratio = statistics.median(large), statistics.median(large) / statistics.median(small)
    remark = f"{ratio:.0f}× that of 20, target 100× and 1 s; slowest {max(large) * 1000:.0f} ms"
    row("Pairing a Swiss round of 200 armies", middle, remark, ratio <= 100 and max(large) < 1)


def phones(path):
    outcome = crowd.measure(path, 60)
    pages = [*outcome.times["Pages"], *outcome.times["Standings"]]
    for kind, times in {**outcome.times, "Pages": pages}.items():
        high, is_part = crowd.percentile(times, 95), kind == "Standings"
        remark = (
            f"median {statistics.median(times) * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms, of {len(times):,}"
        )
        label = "  of the pages, standings alone" if is_part else f"30 phones, 95th percentile: {kind.lower()}"
        row(label, high, remark if is_part else f"target 100 ms; {remark}", None if is_part else high < 0.1)
    verdict = "MISSED" if outcome.lost else "met"
    print(
        f"{'  entries lost when the server is killed':<52}{outcome.lost:>10}     {verdict:<7}of {outcome.acknowledged:,}"
    )


def ledger(folder, events, game=Club):
    if not (path := folder / f"{game.__name__}-{events}.jsonl").exists():
        print(f"Generating {events:,} events…", file=sys.stderr)
        generate(path, events, seed=1, game=game)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--quick", action="store_true", help="leave out the ledger that is ten times the size")
    parser.add_argument("--keep", type=Path, help="a folder to keep the generated ledgers in, and reuse them from")
    given = parser.parse_args()
    for package in ("rules", "ledger", "web", "tui"):  # As installing does.
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{kind}_HOME": scratch for kind in ("DATA", "CONFIG", "STATE", "CACHE")})
        folder, events = given.keep or Path(scratch), given.events
        path, season = ledger(folder, events), ledger(folder, SEASON)
        default, tuned = (
            peer.Default(Path(scratch, "default.db"), events),
            peer.Tuned(Path(scratch, "tuned.db"), events),
        )
        print(f"{events:,} events, {path.stat().st_size / 1e6:.1f} MB. Medians on {platform.platform()},")
        print(f"{os.cpu_count()} cores, Python {platform.python_version()}.\n")
        cold = cold_open(path, default, tuned, events)
        formulas(ledger(folder, events, GutterballClub), path)
        if not given.quick:
            largest(ledger(folder, events * 10), path, 10)
        recording(path, season, default)
        reading(path, cold)
        command_line(season)
        commands_beside_the_demo(path, Path(scratch))
        if os.name == "posix":
            terminal_ui(path, season)
        odds()
        growing()
        swiss()
        phones(path)


if __name__ == "__main__":
    main()
