"""Finding what two copies may each have recorded once, but could as well have happened twice: a battle, say, or a purchase.

Warledger does not guess. A merge asks about each pair, and one that has no answer counts twice and is a conflict.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history import facts, reports
from warledger._history.answers import AppliedAnswers
from warledger._history.battles import battle_name, battles_in, members
from warledger._history.conflicts import between_copies
from warledger._history.declared import Declarations
from warledger._history.duplicates import Duplicates
from warledger._history.facts import Account, JoinedCopies, Pair
from warledger._history.ids import with_aliases
from warledger._history.parts import Parts, correction_in, stated_parts
from warledger._values.history import Conflict
from warledger_rules.values import name_key

MOST_NAMED = 3


class _Rank(IntEnum):
    """How alike two facts are. The most alike are paired first."""

    OLD_CONFLICT = auto()  # By a likeness that makes a conflict between lines of formats 1 and 2.
    IDENTICAL = auto()
    ALIKE = auto()
    NEAR = auto()
    DAYS_APART = auto()
    SAME_SIDES = auto()


class _Likeness(NamedTuple):
    """Facts that share a `key` may be one."""

    rank: _Rank
    key: Hashable


class _Candidate(Struct, eq=False):
    """A fact as an entry tells it, or told it until it was `withdrawn_by` an undo or an amendment.

    `recorded_in` has the entries that recorded it, and those that it has been paired with. It cannot repeat anything that
    one of those had seen, or that had seen one of those.
    """

    account: Account
    likenesses: list[_Likeness]
    recorded_in: list[Record]
    withdrawn_by: Record | None
    repeats_another: bool = False


class LookalikeFinder:
    def __init__(self, copies: JoinedCopies, duplicates: Duplicates, answers: AppliedAnswers) -> None:
        self._copies, self._duplicates, self._answers = copies, duplicates, answers
        self._corrections, self._ancestry, self._declarations = copies.corrections, copies.ancestry, copies.declarations
        undisputed = (answer.event for answer in copies.corrections.answers.values() if not answer.has_a_rival)
        both = (event for event in undisputed if event.verdict == "both")
        self._distinct = {frozenset(map(answers.surviving, (event.kept, event.other))) for event in both}

    def pairs(self, recorded_apart: Sequence[Record]) -> list[Pair]:
        """Two purchases against one are one pair. Withdrawing either of a pair settles it, and frees neither."""
        alike: dict[_Likeness, list[_Candidate]] = {}
        for record in recorded_apart:
            if not self._corrections.is_distinct(record.id) and not correction_in(record):
                for candidate in self._candidates(record):
                    for likeness in candidate.likenesses:
                        alike.setdefault(likeness, []).append(candidate)
        pairs: list[Pair] = []
        for rank in sorted({likeness.rank for likeness in alike}):
            groups = [group for likeness, group in alike.items() if likeness.rank == rank and len(group) > 1]
            for group in groups:
                if any(candidate.withdrawn_by for candidate in group):
                    self._pairs_in(group, withdrawn=True)
            for pair in (pair for group in groups for pair in self._pairs_in(group, withdrawn=False)):
                is_new = max(pair.first.record.format, pair.second.record.format) > 2
                pairs.append(pair._replace(is_a_conflict=is_new or rank is _Rank.OLD_CONFLICT))
        return pairs

    def _candidates(self, record: Record) -> Iterator[_Candidate]:
        duplicates = self._duplicates
        undo, amendment = self._copies.undo_of(record.id), self._corrections.amended.get(record.id)
        still_stated: set[_Likeness] = set()
        for account in self._accounts(record, duplicates.parts_of(record, stated_parts(amendment or record))):
            for likenesses in self._likenesses(account):
                still_stated.update(likenesses)
                yield _Candidate(
                    account, likenesses, [record, *self._answers.also_recorded_in.get(account.fact, ())], undo
                )
        for account in self._accounts(record, duplicates.deduplicated(stated_parts(record))) if amendment else ():
            for likenesses in filter(still_stated.isdisjoint, self._likenesses(account)):
                yield _Candidate(account, likenesses, [record], amendment)

    def _accounts(self, record: Record, parts: Parts) -> Iterator[Account]:
        for index, part in enumerate(parts):
            for battle in battles_in(part):
                fact = ev.Fact(record.id, index, battle.begun.battle)
                whole = self._answers.joined_battles.get(fact) or self._copies.live.whole_battle(battle.events)
                account = Account(
                    fact, record, with_aliases(whole, self._duplicates.aliases) if battle.begun.live else whole
                )
                yield from (account, *facts.gains_in(account))
            if facts.compared_events(part, self._declarations):
                yield Account(ev.Fact(record.id, index), record, part)

    def _likenesses(self, account: Account) -> list[list[_Likeness]]:
        """Those of each thing that it does. An action that changes two rules may repeat two others."""
        if isinstance(begun := account.events[0], ev.BattleBegun):
            found = [list(_likenesses_of_a_battle(begun, account))]
        else:
            compared = facts.compared_events(account.events, self._declarations)
            keys = facts.likenesses_of(compared, self._declarations)
            found = [
                [_Likeness(_Rank.ALIKE, key), *(_Likeness(_Rank.NEAR, one) for one in near)]
                for key, near in keys.items()
            ]
        return [*found, *([_Likeness(_Rank.OLD_CONFLICT, key)] for key in _old_likenesses(account, self._declarations))]

    def _pairs_in(self, group: Sequence[_Candidate], *, withdrawn: bool) -> list[Pair]:
        """The pairs of which one was `withdrawn` by someone who had seen the other, or else those that both count.

        Each branch's candidates are passed over once for each other branch, so the work grows with their number alone.
        """
        branch_of, pairs = self._ancestry.branch_of, []
        earlier: dict[int, list[_Candidate]] = {}
        passed: dict[tuple[int, int], int] = {}
        for second in group if withdrawn else [one for one in group if not one.withdrawn_by]:
            own, found = branch_of(second.account.record), []
            taken = set(map(branch_of, second.recorded_in))
            for branch, candidates in earlier.items():
                if second.repeats_another or branch in taken:
                    continue
                start = passed.get((own, branch), 0)
                while start < len(candidates) and self._is_known_to_branch(candidates[start], second.account.record):
                    start += 1
                passed[own, branch] = start
                rest = (candidates[index] for index in range(start, len(candidates)))
                if first := next((one for one in rest if self._can_pair(one, second, withdrawn)), None):
                    found.append(first)
            if found:
                first = min(found, key=lambda one: one.account.record.id)
                first.recorded_in.append(second.account.record)
                second.recorded_in.append(first.account.record)
                second.repeats_another = not withdrawn
                pairs.append(Pair(first.account, second.account))
            earlier.setdefault(own, []).append(second)
        return pairs

    def _is_known_to_branch(self, candidate: _Candidate, record: Record) -> bool:
        """If so, neither this entry nor any later one on its branch can repeat the candidate."""
        ancestry = self._ancestry
        branch = ancestry.branch_of(record)
        return any(
            ancestry.branch_of(copy) == branch or ancestry.has_seen(record, copy) for copy in candidate.recorded_in
        )

    def _is_settled_by_amendment(self, one: Account, other: Account) -> bool:
        """Whether someone who had seen both has amended one of two that have one cause, and so count once."""
        amendment = self._corrections.amended.get(one.record.id)
        if amendment is None or not self._ancestry.has_seen(amendment, other.record):
            return False
        about = facts.repeatable_of(one.events, self._declarations)
        cause = about and type(one.events[0]) is type(other.events[0]) and about.cause(one.events[0])
        return bool(about and cause and cause == about.cause(other.events[0]))

    def _can_pair(self, first: _Candidate, second: _Candidate, withdrawn: bool) -> bool:
        if bool(first.withdrawn_by or second.withdrawn_by) != withdrawn:
            return False
        for one, other in ((first, second), (second, first)):
            if not all(self._ancestry.are_concurrent(other.account.record, copy) for copy in one.recorded_in):
                return False
            if one.withdrawn_by and not self._ancestry.has_seen(one.withdrawn_by, other.account.record):
                return False
            if self._is_settled_by_amendment(one.account, other.account):
                return False
        is_distinct = frozenset((first.account.fact, second.account.fact)) in self._distinct
        return not is_distinct and _may_be_one(first.account, second.account, self._declarations)


def _likenesses_of_a_battle(begun: ev.BattleBegun, account: Account) -> Iterator[_Likeness]:
    sides, day = frozenset(map(members, begun.sides)), begun.date.toordinal()
    yield _Likeness(_Rank.IDENTICAL, frozenset(reports.statements(account.events).items()))
    yield _Likeness(_Rank.ALIKE, (day, sides))
    if begun.forfeit:
        yield _Likeness(_Rank.ALIKE, sides)
    # Two battles that are up to N days apart have a day in common among the N + 1 from each.
    for rank, days_apart in ((_Rank.NEAR, 1), (_Rank.DAYS_APART, reports.MOST_DAYS_APART)):
        for who in (*sorted(frozenset().union(*sides)), *filter(None, [name_key(begun.name)])):
            yield from (_Likeness(rank, (who, day + ahead)) for ahead in range(days_apart + 1))
    # A forfeit is dated by whoever records it, and may be far from the day of the game.
    yield _Likeness(_Rank.SAME_SIDES, sides)


def _old_likenesses(account: Account, declarations: Declarations) -> list[Hashable]:
    """For reading old lines: the narrower likenesses by which two of them are a conflict."""
    if account.record.format > 2 or account.fact.gain:
        return []
    if isinstance(begun := account.events[0], ev.BattleBegun):
        sides = frozenset(map(members, begun.sides))
        return [(begun.date, sides), *([sides] if begun.forfeit else [])]
    compared = facts.compared_events(account.events, declarations)
    event, about = compared[0], facts.repeatable_of(compared, declarations)
    if not about or about.since_format > 2 or about.conflicts_by_itself or about.cause(event):
        return []
    kind = None if declarations[type(event)].place in facts.LIVE else type(event)
    return [(key, kind, getattr(event, "battle", None)) for key in facts.likenesses_of(compared, declarations)]


def _may_be_one(first: Account, second: Account, declarations: Declarations) -> bool:
    ours, theirs = first.events[0], second.events[0]
    if isinstance(ours, ev.BattleBegun) and isinstance(theirs, ev.BattleBegun):
        has_a_forfeit = (ours.forfeit or theirs.forfeit) and reports.opponents_in(ours) == reports.opponents_in(theirs)
        return has_a_forfeit or reports.may_be_one(ours, theirs) or _guest_may_be_an_army(ours, theirs)
    if first.fact.gain and second.fact.gain:
        return False  # They are one if their battles are.
    repeatable = facts.repeatable_of(first.events, declarations)
    if repeatable is None or type(ours) is not type(theirs):
        return True
    if (cause := repeatable.cause(ours)) and cause == repeatable.cause(theirs):
        effects = (facts.effects_of(account.events, declarations) for account in (first, second))
        if next(effects) == next(effects):
            return False
    # Between old lines, the conflict that the later one is in has always told of it.
    return not (cause or repeatable.conflicts_by_itself) or max(first.record.format, second.record.format) > 2


def _guest_may_be_an_army(one: ev.BattleBegun, other: ev.BattleBegun) -> bool:
    """One copy may spell a guest otherwise, or lack the army of an opponent whom it recorded as a guest."""
    fewer, more = sorted((one, other), key=lambda begun: len(reports.armies_in(begun)))
    has_a_guest = any(team.guests for team in fewer.sides)
    is_near = abs((one.date - other.date).days) <= reports.MOST_DAYS_APART
    return has_a_guest and is_near and frozenset() < reports.armies_in(fewer) <= reports.armies_in(more)


def conflicts_of(pairs: Sequence[Pair], refs: Mapping[str, int], declarations: Declarations) -> Iterator[Conflict]:
    """One for each entry, however many of its facts are in pairs."""
    by_entry: dict[tuple[str, bool], list[Pair]] = {}
    for pair in (pair for pair in pairs if pair.is_a_conflict):
        by_entry.setdefault((pair.entry, pair.set_aside is None), []).append(pair)
    for (entry, both_count), found in sorted(by_entry.items()):
        sentences = list(dict.fromkeys(in_words(pair, refs, declarations) for pair in found))
        if len(sentences) > MOST_NAMED:
            sentences[MOST_NAMED:] = [f"so do {len(sentences) - MOST_NAMED} more"]
        text = f"{'; '.join(sentences)}, and were recorded in different copies"
        if both_count:
            unit = getattr(found[0].second.events[0], "unit", None)
            yield between_copies("repeat", refs[entry], entry, f"{text}. Both count", len(found), unit)
        else:
            is_assumed = all(pair.is_assumed for pair in found)
            cause = "nobody was asked" if is_assumed else "that was said before all of it was known"
            # A stale answer is worse than an assumed one, so accepting the one does not cover the other.
            amount = sum(1 if pair.is_assumed else 2 for pair in found)
            yield between_copies("twin", refs[entry], entry, f"{text}. It counts once, but {cause}", amount)


def in_words(pair: Pair, refs: Mapping[str, int], declarations: Declarations) -> str:
    ours, theirs = refs[pair.first.record.id], refs[pair.second.record.id]
    first, second = pair.first.events[0], pair.second.events[0]
    if isinstance(first, ev.BattleBegun) and isinstance(second, ev.BattleBegun):
        return f"{battle_name(first)} (#{ours}) and {battle_name(second)} (#{theirs}) may be the same game"
    repeatable = facts.repeatable_of(pair.first.events, declarations)
    return f"#{ours} and #{theirs} {repeatable.words if repeatable else 'say the same'}"
