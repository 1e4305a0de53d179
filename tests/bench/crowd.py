"""Thirty phones on one server, over loopback, and what is left of their writes when it is killed.

Six log live battles. Fourteen go round and round buying, undoing, reading and reporting. Ten only read.
"""

import html
import http.client
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import urlencode

from generate import STATS

import warledger
from warledger import actions
from warledger_web.invitations import Invitations, path_of

PLAYERS, READERS = 20, 10
LOOKING = (1.0, 3.0)  # Seconds between taps, which is quicker than people are.
FOLLOWING = 0.4  # Seconds between a live page's questions, as in phone.js.


class Outcome(NamedTuple):
    """`times` are seconds, by kind of request. The others count entries."""

    times: dict
    acknowledged: int
    lost: int


def percentile(times, rank):
    return statistics.quantiles(times, n=100)[rank - 1]


class Phone:
    def __init__(self, port, number, times):
        # Each has an address of its own, as it would in a room, since rates are counted by that.
        source = (f"127.0.0.{number + 2}", 0) if sys.platform == "linux" else None
        self.connection = http.client.HTTPConnection("127.0.0.1", port, source_address=source)
        self.times, self.dice, self.cookie, self.page, self.acknowledged = times, random.Random(number), "", "", []

    def ask(self, kind, path, fields=None):
        """A write is timed with the page that it leads to, since the player waits for both."""
        started = time.perf_counter()
        answer = self._send(path, fields)
        if answer.status == 303:
            self.cookie = answer.getheader("set-cookie", self.cookie).partition(";")[0]
            self.acknowledged += re.findall(r"did=(\w+)", answer.getheader("location"))
            answer = self._send(answer.getheader("location"), None)
        assert answer.status == 200, (path, answer.status, re.findall(r'role="alert">(.*?)</div', self.page, re.DOTALL))
        self.times[kind].append(time.perf_counter() - started)

    def _send(self, path, fields):
        headers = {"cookie": self.cookie, "content-type": "application/x-www-form-urlencoded"}
        self.connection.request("GET" if fields is None else "POST", path, fields and urlencode(fields, True), headers)
        answer = self.connection.getresponse()
        self.page = answer.read().decode()
        return answer

    def look(self, path):
        self.ask("Standings" if path == "/standings" else "Pages", path)
        time.sleep(self.dice.uniform(*LOOKING))

    def field(self, name):
        return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', self.page)[1])

    def post(self, path, fields, *, previewed=False):
        fields = {"token": self.field("token"), "key": self.field("key"), **fields}
        if previewed:
            self.ask("Previews", path, fields)
            time.sleep(self.dice.uniform(*LOOKING))
            fields["expect"] = self.field("expect")
        self.ask("Writes", path, fields)

    def read(self, state):
        unit, battle = self.dice.choice(state.units), self.dice.choice(state.battles)
        paths = ["/", "/armies", f"/army/{unit.army_id}", f"/unit/{unit.id}", "/battles", f"/battle/{battle.id}"]
        self.look(self.dice.choice([*paths, "/standings", "/rules", f"/army/{unit.army_id}/place"]))

    def play(self, state, army, opponent):
        units, report = state.roster(army), f"/report?army={army.id}&opponent={opponent.id}"
        self.look("/")
        self.look(spend := f"/unit/{units[0].id}/spend")
        self.post(spend, {"buy": self.field("buy")})
        time.sleep(self.dice.uniform(*LOOKING))
        undo = {"token": self.field("token"), "key": f"undo-{self.acknowledged[-1]}"}
        self.ask("Writes", f"/entry/{self.acknowledged[-1]}", undo)
        self.read(state)
        self.look(report)
        typed = {"date": self.field("date"), "winner": army.id, "unit": [unit.id for unit in units], "another": "yes"}
        self.post(report, typed, previewed=True)
        self.read(state)

    def log(self, state, battle, army, opponent):
        table, target = f"/battle/{battle.id}/live", self.dice.choice(state.roster(opponent))
        self.ask("Pages", table)
        self.post(table, {"by": state.roster(army)[0].id, "wound": f"{target.id} {target.models[0].id}", "count": 1})
        seen = re.search(r'data-version="([^"]*)"', self.page)[1]
        for _ in range(self.dice.randint(5, 10)):
            time.sleep(FOLLOWING)
            self.ask("Asking for news", "/version")
            if self.page != seen:
                seen = self.page
                self.ask("Pages", table)


def _club_night(path):
    """A copy of the ledger with twenty more armies of five, three pairs of which are at the table."""
    campaign = warledger.open(shutil.copy(path, path.with_suffix(".served.jsonl")))
    for number in range(PLAYERS):
        units = [{"name": f"Unit {number}.{n}", "cost": 30, "exp": 9, "stats": STATS | {"W": 99}} for n in range(5)]
        campaign.enlist({"name": f"Phones {number}", "player": f"Phone {number}", "unit": units})
    armies = campaign.state().armies[-PLAYERS:]
    for pair in (armies[n : n + 2] for n in range(0, 6, 2)):
        units = [{"name": unit.id} for army in pair for unit in campaign.state().roster(army)]
        campaign.do(actions.OpenBattle({"unit": units}))
    return campaign, armies


def _keep_going(phone, link, step, failures, is_killed):
    try:
        time.sleep(phone.dice.uniform(0, LOOKING[1]))
        phone.ask("Pages", "/in", {"link": link})
        while True:
            step(phone)
    except Exception as error:
        if not is_killed.is_set():
            failures.append(error)


def measure(path, seconds):
    campaign, armies = _club_night(path)
    state, invitations, times, failures = campaign.state(), Invitations(campaign), defaultdict(list), []
    command = [sys.executable, "-m", "warledger_tui", "serve", "--port", "0", "--json", "-c", campaign.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        said = "".join(iter(server.stdout.readline, "}\n")) + "}"
        port, is_killed = int(json.loads(said)["url"].rpartition(":")[2]), threading.Event()
        phones, threads = [Phone(port, number, times) for number in range(PLAYERS + READERS)], []
        for number, phone in enumerate(phones):
            link, step = invitations.for_guests(), lambda phone: phone.read(state)
            if number < PLAYERS:
                pair = armies[number], armies[number ^ 1]
                link = path_of(invitations.add(pair[0].player)[1])
                step = _step(state, state.battles[number // 2 - 3] if number < 6 else None, *pair)
            threads.append(threading.Thread(target=_keep_going, args=(phone, link, step, failures, is_killed)))
            threads[-1].start()
        time.sleep(seconds)
        is_killed.set()
        server.kill()
        for thread in threads:
            thread.join()
    if failures:
        raise failures[0]
    acknowledged = {entry for phone in phones for entry in phone.acknowledged}
    kept = {entry.id for entry in warledger.open(campaign.path).log()}
    return Outcome(times, len(acknowledged), len(acknowledged - kept))


def _step(state, battle, army, opponent):
    return lambda phone: phone.log(state, battle, army, opponent) if battle else phone.play(state, army, opponent)
