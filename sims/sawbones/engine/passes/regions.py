"""The last pass: marks where variables die, and which stretches could be turned into tables."""

from collections.abc import Iterator

from sawbones.engine.passes.liveness import Backward
from sawbones.engine.passes.sums import uses
from sawbones.engine.program import (
    FAILED,
    NOTHING,
    Block,
    Exit,
    If,
    Keep,
    Loop,
    Names,
    Op,
    Region,
    Roll,
    exits_of,
    falls_through,
    walk,
    with_bodies,
    written_by,
)


def _has(kind: type, ops: list[Op]) -> bool:
    return any(isinstance(op, kind) for op in walk(ops))


class Regions(Backward):
    def __init__(self, constants: Names, tables: bool) -> None:
        super().__init__(constants)
        self.tables = tables
        self._live_before: dict[int, Names] = {}

    def sequence(self, ops: list[Op], live: Names) -> tuple[list[Op], Names]:
        for op in reversed(ops):
            _, live = self.operation(op, live)
            self._live_before[id(op)] = live
        return ops, live

    def mark(self, ops: list[Op], live: Names) -> tuple[list[Op], Names]:
        ops = _unshared(ops)
        _, needed = self.sequence(ops, live)
        return _thinned(self._mark(ops, live)), needed

    def _mark(self, ops: list[Op], after: Names, whole_is_region: bool = False) -> list[Op]:
        live = [*[self._live_before[id(op)] for op in ops], after]
        marked: list[Op] = []
        start = 0
        while start < len(ops):
            end = self._region_end(ops, live, start) if self.tables else start
            stop = max(end, start + 1)
            if end == start or (whole_is_region and stop == len(ops) and not _has(Roll, ops[:start])):
                marked += self._marked(ops[start], live[start], live[start + 1], whole_is_region and end > start)
                stop = start + 1
            else:
                inside = self._marked(ops[start], live[start], live[start + 1], stop == start + 1)
                inside += self._mark(ops[start + 1 : stop], live[stop])
                marked += [Keep(live[start]), self._region(ops[start:stop], inside, live[start], live[stop])]
            start = stop
        return marked + ([Keep(after)] if ops and falls_through(ops) else [])

    def _marked(self, op: Op, before: Names, after: Names, is_region: bool) -> list[Op]:
        if isinstance(op, Loop):
            body = self._mark(op.body, before, whole_is_region=True)
            if self.tables and not op.counted:
                body = [self._region(op.body, body, before, before)]
            return [Keep(before), Loop(body, op.place, op.counted)]
        if isinstance(op, If):
            sides = [
                [Keep(self._live_before[id(side[0])] if side else after), *self._mark(side, after)] for side in op[1:]
            ]
            return [If(op.test, *sides)]
        if isinstance(op, Block):
            return [op._replace(body=self._mark(op.body, after, is_region))]
        return [Keep(before), op] if isinstance(op, Roll | Exit) else [op]

    def _region_end(self, ops: list[Op], live: list[Names], start: int) -> int:
        """A region runs from something that rolls to the last use of what it produced, short of the next roll."""
        first = ops[start]
        if not _has(Roll, [first]) or (isinstance(first, Roll) and not first.target):
            return start
        end = start + 1
        produced = written_by([first])
        for position in range(start + 1, len(ops)):
            op = ops[position]
            reads_the_face = isinstance(first, Roll) and first.target in live[position]
            if _has(Loop, [op]) or (_has(Roll, [op]) and not reads_the_face):
                break
            if (live[position] - live[position + 1]) & produced:
                end = position + 1
            produced |= written_by([op]) if reads_the_face or not uses([op])[1].isdisjoint(produced) else set()
        return start if isinstance(first, Roll) and first.target in live[end] else end

    def _region(self, plain: list[Op], marked: list[Op], before: Names, after: Names) -> Region:
        added, used = uses(plain)
        live_after = {label: self.at_exit[label] for label in sorted(exits_of(plain) - {FAILED})}
        live_after[""] = after if falls_through(plain) else NOTHING
        key, sums = tuple(sorted(before & used)), tuple(sorted(before & added))
        return Region(marked, key, sums, tuple(sorted(before - used - added)), live_after, _has(Loop, plain))


def _unshared(ops: list[Op]) -> list[Op]:
    """Liveness is noted by each operation's identity."""
    return [with_bodies(op._replace(), _unshared) for op in ops]


def _loops_in(region: Region) -> frozenset[int]:
    return frozenset(id(op) for op in walk(region.body) if isinstance(op, Loop))


def _nested(ops: list[Op]) -> Iterator[Region]:
    """The regions with loops, outermost first, short of those that are inside a loop."""
    for op in ops:
        if isinstance(op, Region) and op.looped:
            yield op
        if isinstance(op, If):
            yield from _nested(op.then + op.otherwise)
        elif isinstance(op, Block | Region):
            yield from _nested(op.body)


def _thinned(ops: list[Op], wanted: set[int] | None = None) -> list[Op]:
    """Helpers wrap a loop in region after region. The outermost is kept, and for each loop the one that reads least."""
    kept: list[Op] = []
    for op in ops:
        if isinstance(op, Loop):
            turn = op.body[0] if len(op.body) == 1 else None
            body = [turn._replace(body=_thinned(turn.body))] if isinstance(turn, Region) else _thinned(op.body)
            kept.append(op._replace(body=body))
        elif not (isinstance(op, Region) and op.looped):
            kept.append(with_bodies(op, lambda body: _thinned(body, wanted)))
        elif wanted is None:
            leanest: dict[frozenset[int], Region] = {}
            for region in _nested([op]):
                loops = _loops_in(region)
                if len(region.key) < len(leanest.setdefault(loops, region).key):
                    leanest[loops] = region
            innermost = {id(leanest[loops]) for loops in leanest if not any(other < loops for other in leanest)}
            kept.append(op._replace(body=_thinned(op.body, innermost)))
        else:
            body = _thinned(op.body, wanted)
            kept += [op._replace(body=body)] if id(op) in wanted else body
    return kept
