"""Each game's automatic players, by the game's field in the `oneof`s."""

from inktable.bots.no_limite.script import no_limite_script
from inktable.bots.no_limite.sketcher import NoLimiteSeat
from inktable.bots.no_limite.stand_in import NoLimiteStandIn
from inktable.bots.pictomania.script import pictomania_script
from inktable.bots.pictomania.sketcher import PictomaniaSeat
from inktable.bots.pictomania.stand_in import PictomaniaStandIn
from inktable.bots.script import Script
from inktable.bots.sketchers.seat import Seat
from inktable.bots.stand_in import StandIn

# The bots that draw and guess, knowing only what their seat is shown.
SKETCHERS: dict[str, type[Seat]] = {"pictomania": PictomaniaSeat, "no_limite": NoLimiteSeat}
# The scripted players of demos and tests, who tell each other the answers.
STAND_INS: dict[str, type[StandIn]] = {"pictomania": PictomaniaStandIn, "no_limite": NoLimiteStandIn}
# The opponents in practice games, who see the whole game.
SCRIPTS: dict[str, Script] = {"pictomania": pictomania_script, "no_limite": no_limite_script}
