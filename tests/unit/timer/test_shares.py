"""Replicas that hear each other in a simulated network."""

from functools import reduce
from operator import or_

import pytest

from inktable_timer.shares import ALL_SHARDS, Shares, divide


class Replica:
    def __init__(self):
        self.shares, self.held, self.loaded, self.can_load = Shares(), 0, 0, True


def run(replicas, steps, deaf=()):
    """`deaf` has the pairs of replicas that do not hear each other."""
    for _ in range(steps):
        for replica in replicas:
            announcement = replica.shares.announcement(replica.held, replica.loaded)
            for listener in replicas:
                if {replica, listener} not in deaf:
                    listener.shares.hear(announcement)
            replica.loaded = replica.held if replica.can_load else 0
            replica.held = replica.shares.wanted(replica.held)


def settled(count):
    run(replicas := [Replica() for _ in range(count)], 20)
    return replicas


def sizes(replicas):
    return sorted(replica.held.bit_count() for replica in replicas)


def held_by(replicas):
    return reduce(or_, (replica.held for replica in replicas))


@pytest.mark.parametrize(("count", "most"), [(1, 64), (3, 22), (10, 7), (70, 1)])
def test_every_shard_has_one_owner_and_no_share_is_above_the_cap(count, most):
    shares = divide(frozenset(map(str, range(count)))).values()
    assert (sum(shares), reduce(or_, shares)) == (ALL_SHARDS, ALL_SHARDS)
    assert max(share.bit_count() for share in shares) == most


def test_a_replica_listens_before_it_takes_anything_unless_it_is_known_to_be_alone():
    shares = Shares()
    assert shares.wanted(0) == 0
    shares.start_alone()
    assert shares.wanted(0) == ALL_SHARDS


def test_a_silent_replicas_shards_are_taken_within_half_a_second():
    *others, _ = replicas = settled(3)
    assert (sum(sizes(replicas)), others[0].shares.is_settled(others[0].loaded)) == (64, True)
    run(others, 5)
    assert (held_by(others), others[0].shares.is_settled(others[0].loaded)) == (ALL_SHARDS, False)


def test_a_leaving_replicas_shards_are_taken_at_once():
    staying, leaving = settled(2)
    staying.shares.hear(leaving.shares.announcement(leaving.held, leaving.loaded, leaving=True))
    assert staying.shares.wanted(staying.held) == ALL_SHARDS


def test_a_shard_is_given_up_only_once_its_new_owner_has_loaded_it():
    (first,), second = settled(1), Replica()
    second.can_load = False
    run([first, second], 20)
    assert sizes([first, second]) == [32, 64]
    second.can_load = True
    run([first, second], 3)
    assert sizes([first, second]) == [32, 32]


def test_a_replica_that_was_cut_off_does_not_take_the_others_for_dead():
    cut_off, _ = settled(2)
    for announcement in [cut_off.shares.announcement(cut_off.held, cut_off.loaded) for _ in range(50)]:
        cut_off.shares.hear(announcement)
    assert cut_off.shares.wanted(cut_off.held) == cut_off.held


def test_no_shard_is_left_without_a_holder_when_some_replicas_do_not_hear_each_other():
    for _ in range(30):
        replicas = [Replica() for _ in range(5)]
        run(replicas, 30, deaf=[{*replicas[:2]}, {*replicas[2:4]}])
        assert held_by(replicas) == ALL_SHARDS
