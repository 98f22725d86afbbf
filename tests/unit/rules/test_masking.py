from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.views import change_of
from inktable.v1.content_pb2 import Withheld
from inktable_rules.masking import Masking
from tests.support.no_limite import no_limite


def test_no_change_shows_a_blocked_word_whichever_earlier_changes_the_replica_has_seen():
    lists, game = [Blocklist(["darn"])], no_limite(guess_burst=20).start_timer()
    masking, guesser = Masking(lambda: lists[-1]), next(name for name in game.names if name not in game.muted)

    def shown_after(text, withheld=None):
        game.guess(guesser, text)
        return masking.encode_change("game", change_of(game.state, game.commits[-1:]), withheld)

    assert b"heck" in shown_after("heck")
    assert b"heck" in shown_after("fine")
    assert b"heck" not in shown_after("fine", Withheld(guess_ids=[game.state.version - 1]))
    assert b"heck" in shown_after("fine")
    lists.append(Blocklist(["heck"]))
    assert b"heck" not in shown_after("fine")

    lists.append(Blocklist(["darn", "gosh"]))
    shown_after("fine")
    assert b"darn" not in shown_after("darn")
    assert b"darn" not in shown_after("fine")

    game.end_round()
    game.start_timer()
    playing = game.table.sides[game.public.turn].seats
    guesser = next(game.names[seat] for seat in playing if game.names[seat] not in game.muted)
    shown_after("fine")
    game.guess(guesser, "gosh")  # Another replica takes this move.
    assert b"gosh" not in shown_after("fine")
