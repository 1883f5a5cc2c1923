"""Helpers wrap a roll or a loop in region after region. This keeps those that could gain something."""

from collections.abc import Iterator

from sawbones.engine.program import Block, If, Loop, Op, Region, Roll, walk, with_bodies


def _inside(region: Region, kind: type) -> frozenset[int]:
    return frozenset(id(op) for op in walk(region.body) if type(op) is kind)


def _looped(ops: list[Op]) -> Iterator[Region]:
    """The regions with loops, outermost first, short of those that are inside a loop."""
    for op in ops:
        if isinstance(op, Region) and op.looped:
            yield op
        if isinstance(op, If):
            yield from _looped(op.then + op.otherwise)
        elif isinstance(op, Block | Region):
            yield from _looped(op.body)


def _leanest(outermost: Region) -> set[int]:
    """For each loop, the region around it alone that reads least."""
    leanest: dict[frozenset[int], Region] = {}
    for region in _looped([outermost]):
        loops = _inside(region, Loop)
        if len(region.key) < len(leanest.setdefault(loops, region).key):
            leanest[loops] = region
    return {id(leanest[loops]) for loops in leanest if not any(other < loops for other in leanest)}


def thinned(ops: list[Op], outer: Region | None = None, wanted: set[int] | None = None) -> list[Op]:
    kept: list[Op] = []
    for op in ops:
        if isinstance(op, Loop):
            turn = op.body[0] if len(op.body) == 1 else None
            body: list[Op] = [turn._replace(body=thinned(turn.body))] if isinstance(turn, Region) else thinned(op.body)
            kept.append(op._replace(body=body))
        elif not isinstance(op, Region):
            kept.append(with_bodies(op, lambda body: thinned(body, outer, wanted)))
        elif op.looped and wanted is None:
            kept.append(op._replace(body=thinned(op.body, None, _leanest(op))))
        elif (id(op) not in (wanted or ())) if op.looped else _repeats(op, outer):
            kept += thinned(op.body, outer, wanted)
        else:
            kept.append(op._replace(body=thinned(op.body, None if op.looped else op, wanted)))
    return kept


def _repeats(inner: Region, outer: Region | None) -> bool:
    return outer is not None and len(inner.key) >= len(outer.key) and _inside(inner, Roll) == _inside(outer, Roll)
