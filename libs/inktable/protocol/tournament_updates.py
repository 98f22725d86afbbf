"""A tournament's change as a `TournamentUpdate`: the new tournament, less the items that its lists have kept.

It works from the messages' descriptors, so a new field needs no code here.
"""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from inktable.v1.live_pb2 import TournamentUpdate
from inktable.v1.tournament_state_pb2 import Tournament

# A `Kept` takes about 12 bytes, so less than this is sent again instead.
_FEWEST_BYTES_KEPT = 20
# A smaller item that has changed is sent whole, which spares comparing its own lists.
_FEWEST_BYTES_SEARCHED = 1024


def tag_of(message: Message) -> str:
    """A digest on which all replicas agree, since the messages have no maps."""
    return hashlib.sha256(message.SerializeToString()).hexdigest()[:24]


def update_between(old: Tournament, new: Tournament, tag: str) -> TournamentUpdate:
    update = TournamentUpdate(tournament=new, tag=tag)
    _leave_out_kept(old, update.tournament, (), update)
    return update


def apply_update(old: Tournament, update: TournamentUpdate) -> Tournament:
    """Returns the new tournament, and changes neither argument."""
    (new := Tournament()).CopyFrom(update.tournament)
    for kept in update.kept:
        items, source = _list_at(new, kept.path), _list_at(old, kept.path)
        for index, item in enumerate(source[kept.old_index : kept.old_index + kept.count], kept.new_index):
            items.insert(index, item)
    return new


def _list_at(message: Any, path: Sequence[int]) -> Any:
    """Gives an empty list for one that a later server has added, and that this SDK does not know."""
    if (field := message.DESCRIPTOR.fields_by_number.get(path[0])) is None:
        return []
    items = getattr(message, field.name)
    return items if len(path) == 1 else _list_at(items[path[1]], path[2:])


def _leave_out_kept(old: Message, new: Message, path: tuple[int, ...], update: TournamentUpdate) -> None:
    for field, items in new.ListFields():
        if not field.is_repeated or field.type not in (field.TYPE_MESSAGE, field.TYPE_STRING):
            continue
        old_items, here = getattr(old, field.name), (*path, field.number)
        before, after = _encoded(field, old_items), _encoded(field, items)
        runs = list(_shared_runs(before, after))
        changed = set(range(min(len(before), len(after))))
        for old_index, new_index, count in runs:
            update.kept.add(path=here, old_index=old_index, new_index=new_index, count=count)
            changed.difference_update(range(new_index, new_index + count))
        # A list is restored before the lists inside its items, so their paths have the final indexes.
        for index in sorted(changed) if field.type == field.TYPE_MESSAGE else ():
            if len(after[index]) >= _FEWEST_BYTES_SEARCHED:
                _leave_out_kept(old_items[index], items[index], (*here, index), update)
        for _, new_index, count in reversed(runs):
            del items[new_index : new_index + count]


def _encoded(field: FieldDescriptor, items: Any) -> list[Any]:
    return [item.SerializeToString() for item in items] if field.type == field.TYPE_MESSAGE else items[:]


def _shared_runs(before: list[Any], after: list[Any]) -> Iterator[tuple[int, int, int]]:
    """Yields the old index, the new index and the length of each run of items that is worth keeping."""
    old_indexes = {item: index for index, item in reversed(list(enumerate(before)))}
    new_index = 0
    while new_index < len(after):
        if (old_index := old_indexes.get(after[new_index])) is None:
            new_index += 1
            continue
        count, most = 1, min(len(before) - old_index, len(after) - new_index)
        while count < most and before[old_index + count] == after[new_index + count]:
            count += 1
        if sum(map(len, after[new_index : new_index + count])) >= _FEWEST_BYTES_KEPT:
            yield old_index, new_index, count
        new_index += count
