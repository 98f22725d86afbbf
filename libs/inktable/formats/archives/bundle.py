"""A tournament's bundle: its signed log and standings, then the signed archive of each game that has ended."""

from collections.abc import Sequence

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.formats.archives.archive import (
    FORMAT_VERSION,
    ArchiveError,
    header_of,
    messages_in,
    split_at_archives,
    write_signed,
)
from inktable.formats.archives.playback import final_state, playing_back
from inktable.formats.archives.signature import check_signature
from inktable.formats.archives.verify import verify_archive
from inktable.organizing.tournaments.events import all_games
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.organizing.tournaments.rulings import ending_of
from inktable.organizing.tournaments.views import view_of
from inktable.v1.content_pb2 import Withheld
from inktable.v1.player_pb2 import Player
from inktable.v1.tournament_log_pb2 import BundleLine, TournamentCommit, TournamentState
from inktable.v1.tournament_state_pb2 import TableGame, Tournament


def finished_games(tournament: Tournament) -> list[TableGame]:
    return [game for _, _, game in all_games(tournament) if game.outcome]


def write_opening(commits: Sequence[TournamentCommit], players: Sequence[Player], key: Ed25519PrivateKey) -> str:
    """Returns the signed first part of a bundle: everything that comes before the games' archives."""
    view = view_of(TOURNAMENTS.fold(commits), {player.id: player.name for player in players})
    lines = [
        BundleLine(tournament=BundleLine.Header(format_version=FORMAT_VERSION, tournament_id=view.id)),
        BundleLine(names=BundleLine.Names(players=players)),
        *(BundleLine(commit=commit) for commit in commits),
        BundleLine(standings=BundleLine.Standings(standings=view.standings)),
    ]
    return write_signed(lines, BundleLine(end=BundleLine.End()), key)


def verify_bundle(text: str, expected_key: str | None) -> tuple[Tournament, bytes]:
    """Returns the tournament and the signer's key, or raises ArchiveError at the first thing that is wrong."""
    opening, *archives = split_at_archives(text)
    lines = [line for _, line in messages_in(opening, BundleLine)]
    kinds = [line.WhichOneof("kind") for line in lines]
    if kinds != ["tournament", "names", *["commit"] * (len(lines) - 4), "standings", "end"]:
        raise ArchiveError("its tournament's lines are cut short or out of place")
    signer = check_signature(opening, BundleLine, expected_key)
    with playing_back():
        state = TournamentState()
        for line in lines[2:-2]:
            TOURNAMENTS.apply(state, line.commit)
            _check_lineups(state.public, line.commit)
        view = view_of(state, {player.id: player.name for player in lines[1].names.players})
    games = finished_games(view)
    if len(archives) != len(games):
        raise ArchiveError(f"it holds {len(archives)} archives, and its tournament finished {len(games)} games")
    for game, archive in zip(games, archives, strict=True):
        try:
            _check_game(view.id, game, archive, signer)
        except ArchiveError as error:
            raise ArchiveError(f"game {game.game_id!a}: {error}") from None
    if view.standings != lines[-2].standings.standings:
        raise ArchiveError("its standings are not what its results and rulings add up to")
    return view, signer


def withheld_in(text: str) -> list[Withheld]:
    """Returns what is withheld from each of a verified bundle's games that withholds anything."""
    return [header.withheld for header in map(header_of, split_at_archives(text)[1:]) if header.HasField("withheld")]


def _check_lineups(tournament: Tournament, commit: TournamentCommit) -> None:
    """Checks that each side of a new game is made of players of the competitor who gets its result."""
    if added := [event.game_added for event in commit.events if event.HasField("game_added")]:
        plays_for = {entrant.player_id: entrant.competitor for entrant in tournament.entrants}
        for each in added:
            competitors = tournament.rounds[each.at.round - 1].tables[each.at.table - 1].competitors
            sides = [{plays_for[player_id] for player_id in side.player_ids} for side in each.game.lineups]
            if sides != [{competitor} for competitor in competitors]:
                raise ArchiveError(f"game {each.game.game_id!a} counts for others than those who played it")


def _check_game(tournament_id: str, logged: TableGame, text: str, signer: bytes) -> None:
    archive, _ = verify_archive(text, signer.hex())
    result = scoreboard_of(archive.header.game_id, final_state(archive))
    if (result.tournament_id, result.game_id) != (tournament_id, logged.game_id):
        raise ArchiveError("another game's archive is in its place")
    played = ending_of(result)
    played.room_id, played.room_code = result.room_id, logged.room_code
    for side in result.sides:
        played.lineups.add(player_ids=[result.seats[seat].player_id for seat in side.seats])
    if played != logged:
        raise ArchiveError("its players or its result are not those that the tournament recorded")
