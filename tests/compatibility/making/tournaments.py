"""The set's tournaments, with their bundles, and a season."""

from inktable.bots.entrants import play_round
from inktable.v1.season_pb2 import SeasonSettings
from inktable.v1.tournament_pb2 import AddUsersRequest
from inktable.v1.tournament_state_pb2 import TOURNAMENT_STATUS_FINISHED, TournamentSettings
from tests.compatibility.making.scene import PATIENT
from tests.compatibility.stored import standings_of
from tests.support.tables import pictomania_room, quick_no_limite_room


async def hold_cup(scene):
    """One round of two is played, after an entrant is removed."""
    creator = await scene.client(scene.key.token)
    settings = TournamentSettings(title="Taça", room=pictomania_room(PATIENT), table_size=3, rounds=2)
    desk = await creator.create_tournament(settings)
    added = await desk.add_entrants("name\nÍris\nLuca\nNoé\nEntered by mistake".encode())
    await desk.manage(remove_player_id=added.tournament.entrants[-1].player_id)
    entrants = await _linked_entrants(scene, desk)
    await desk.manage(start_round=1)
    await play_round(entrants)
    event = await desk.wait_for(lambda now: now.next_round == 2 and now.rounds[0].tables[0].games[0].outcome)
    await _keep(scene, "tournament", desk, event)


async def hold_league(scene):
    """A finished tournament of teams, with a secret list. One team is of a platform's users, and one is renamed."""
    creator, room = await scene.client(scene.key.token), quick_no_limite_room(last_space=4)
    room.table.MergeFrom(pictomania_room(PATIENT).table)
    words = (scene.out / "imported.deck").read_bytes()
    room.deck = (await creator.import_deck(None, words, game="no-limite")).deck.name
    settings = TournamentSettings(title="Liga", room=room, table_size=2, team_size=2, rounds=1)
    desk = await creator.create_tournament(settings, secret_deck=True)
    long_name = "Maria Inês de Albuquerque e Vasconcelos Figueiredo"
    added = await desk.add_entrants(f"name,team,club\nHugo,Azuis,Porto\n{long_name},Azuis,Porto".encode())
    await desk.manage(rename_team={"competitor": added.tournament.competitors[0].number, "name": "Os Azuis"})
    users = [AddUsersRequest.User(user_id=each, team="Verdes") for each in list(scene.facts["users"])[:2]]
    await scene.key.tournament(desk.id).add_users(*users)
    entrants = [*await _linked_entrants(scene, desk), *(user.tournament(desk.id) for user in scene.users[:2])]
    await desk.manage(start_round=1)
    await play_round(entrants)
    await _keep(scene, "league", desk, await desk.wait_for(lambda now: now.status == TOURNAMENT_STATUS_FINISHED))

    season = await scene.key.create_season(SeasonSettings(title="Época", rank_points=[10, 6]))
    await season.add_tournament(desk.id)
    for teams in (False, True):
        scene.ask_at_end(scene.key, "GetSeason", season_id=season.id, teams=teams)
    scene.ask_at_end(scene.users[0], "GetMyTable", tournament_id=desk.id)


async def _linked_entrants(scene, desk):
    return [(await scene.client(link.token)).tournament(desk.id) for link in await desk.links() if link.token]


async def _keep(scene, name, desk, event):
    (scene.out / f"{name}.ndjson").write_bytes((await desk.export()).encode())
    scene.facts[name] = {"id": desk.id, "title": event.settings.title, "standings": standings_of(event)}
    for method in ("GetTournament", "ListLinks"):
        scene.ask_at_end(desk.client, method, tournament_id=desk.id)
