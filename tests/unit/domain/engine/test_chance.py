import base64
import hashlib
import hmac
from collections import Counter

from inktable.domain.engine.chance import Chance
from inktable.protocol.fields import is_id
from tests.support.pictomania import drawing

SEED = bytes(range(32))


def block(message):
    return hmac.new(SEED, message.encode(), hashlib.sha256)


def draw(message):
    return int(block(message).hexdigest(), 16)


def test_a_draw_is_the_hmac_of_the_label_and_a_counter():
    chance = Chance(SEED, "die")
    assert [chance.below(1000) for _ in range(3)] == [draw(f"die/{counter}") % 1000 for counter in range(3)]


def test_known_draws_never_change():
    chance = Chance(SEED, "die")
    assert [chance.below(1000) for _ in range(3)] == [708, 915, 991]


def test_a_choice_is_the_item_at_a_draw():
    assert Chance(SEED, "pick").choice("abcdefg") == "abcdefg"[draw("pick/0") % 7]


def test_a_sample_takes_each_item_at_most_once_and_leaves_its_source_alone():
    items = list(range(10))
    assert sorted(Chance(SEED, "shuffle").sample(items, 10)) == items == list(range(10))


def test_every_order_is_about_as_likely():
    chance = Chance(SEED, "shuffle")
    orders = Counter(tuple(chance.sample("abc", 3)) for _ in range(6000))
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())


def test_an_id_is_the_first_80_bits_of_a_draw():
    made = Chance(SEED, "id").new_id()
    assert is_id(made)
    assert base64.b32decode(made.upper()) == block("id/0").digest()[:10]


def test_anyone_with_the_seed_can_check_a_deal():
    game = drawing(6, seed=SEED)
    symbols, numbers = [0, 1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 6, 7]
    for seat, hand in enumerate(map(game.hand, game.names)):
        assert hand.symbol == symbols.pop(draw(f"1/symbols/{seat}") % len(symbols))
        assert hand.number == numbers.pop(draw(f"1/numbers/{seat}") % len(numbers))
