"""The conditions under which an alternative holds. A list of guards means "any of these"."""

from collections.abc import Hashable, Iterable
from operator import itemgetter
from typing import Literal, NamedTuple

MOST_GUARDS = 24
_SUBJECT = itemgetter(0)


class Subject(NamedTuple):
    kind: Literal["unset", "truth", "equals", "choice", "doubt"]
    label: str
    owner: Hashable = None


class Condition(NamedTuple):
    """`subject` is, or is not, `case`. A subject is at most one case."""

    subject: Subject
    case: Hashable
    holds: bool


Guard = frozenset[Condition]
ALWAYS: Guard = frozenset()
_CERTAIN = [ALWAYS]
DOUBT: Guard = frozenset({Condition(Subject("doubt", ""), None, True)})
"""Marks what may or may not be so, for reasons that the source does not show."""


class Outcome(NamedTuple):
    """When a test is true, and when it is false."""

    true: list[Guard]
    false: list[Guard]

    def negated(self) -> "Outcome":
        return Outcome(self.false, self.true)


def when(subject: Subject, case: Hashable = None, holds: bool = True) -> Guard:
    return frozenset({Condition(subject, case, holds)})


def choice(owner: Hashable, case: Hashable = None, holds: bool = True) -> Guard:
    return when(Subject("choice", "", owner), case, holds)


def unset(setting: str, holds: bool = True) -> Guard:
    """The guard of a default: it holds while nothing overrides the setting."""
    return when(Subject("unset", setting), None, holds)


def defaults_in(guard: Guard) -> list[str]:
    return sorted(subject.label for subject, _, holds in guard if holds and subject.kind == "unset")


def compatible(first: Guard, second: Guard) -> bool:
    if not first or not second:
        return True
    # No guard contradicts itself, so only what one has and the other lacks can clash.
    own, others = first - second, second - first
    if not own or not others or (len(own) > 1 and set(map(_SUBJECT, own)).isdisjoint(map(_SUBJECT, others))):
        return True
    for subject, case, holds in own:
        for other_subject, other_case, other_holds in others:
            if subject == other_subject and (holds != other_holds if case == other_case else holds and other_holds):
                return False
    return True


def blurred(guards: list[Guard]) -> Guard:
    """One guard in place of too many: what they all share, and doubt."""
    return frozenset.intersection(*guards) | DOUBT


def both(first: Iterable[Guard], second: list[Guard]) -> list[Guard]:
    if second == _CERTAIN:
        joined = list(dict.fromkeys(first))
    else:
        joined = list(dict.fromkeys(one | other for one in first for other in second if compatible(one, other)))
    return joined if len(joined) <= MOST_GUARDS else [blurred(joined)]


def neither(guards: Iterable[Guard]) -> list[Guard]:
    remaining = [ALWAYS]
    for guard in guards:
        if any(compatible(guard, other) for other in remaining):
            remaining = both(remaining, [when(subject, case, not holds) for subject, case, holds in guard])
    return remaining


def admits(clauses: Iterable[list[Guard]], guard: Guard) -> bool:
    """Whether a guard can hold together with some guard of each clause."""
    return all(any(compatible(guard, other) for other in clause) for clause in clauses)
