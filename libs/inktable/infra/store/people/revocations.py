"""Which tokens no longer work, and who is banned or muted.

A service that asks holds the whole list, so a check costs no read. The answers are as of the last `catch_up`, or nearly
current while `follow` runs. A sanction's end is compared with the clock each time, so nothing has to lift it.
"""

import math
from collections.abc import Callable
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict, Stored
from inktable.infra.runtime.clock import now_ms
from inktable.internal.v1.revocations_pb2 import DerivedBan, RevocationRecord, Revoking
from inktable.protocol.refusal import Refusal
from inktable.v1.moderation_pb2 import Sanction
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor, Revocation

_NONE = 0, RevocationRecord()


def sanction_refusal(reason: str, message: str, sanction: Sanction, **metadata: object) -> Refusal:
    """The moderator's words go in the metadata alone, since the message also travels in a header and in logs."""
    terms = {"reason": sanction.reason, "until_ms": sanction.until_ms}
    return Refusal(reason, message, **{name: value for name, value in terms.items() if value}, **metadata)


class Revocations:
    def __init__(self, records: Records) -> None:
        self._records = records
        # Each player's or tournament's record, with its position.
        self._known: dict[str, tuple[int, RevocationRecord]] = {}
        # For each identity that a ban has reached: by the banned player's id, the generation that frees the identity.
        self._derived: dict[str, dict[str, int]] = {}
        # These spare a walk through the many records that hold only a generation.
        self._ever_sanctioned: set[str] = set()
        self._unsettled: set[str] = set()
        self._revoking: set[str] = set()
        self._position = 0
        self._banned: frozenset[str] = frozenset()
        self._banned_until_ms = 0.0

    def ban_of(self, player_id: str) -> Sanction | None:
        """The ban that is in force on a player: their own, or else that of a player from whom they came."""
        if (own := self.own_ban_of(player_id)) is not None:
            return own
        for source_id, generation in self._derived.get(player_id, {}).items():
            if self.known(player_id).generation < generation and (ban := self.own_ban_of(source_id)) is not None:
                # The reason is left out, because somebody else may be holding this identity.
                return Sanction(since_ms=ban.since_ms, until_ms=ban.until_ms, source_player_id=source_id)
        return None

    def own_ban_of(self, player_id: str) -> Sanction | None:
        return _ban_in(self.known(player_id))

    def mute_of(self, player_id: str) -> Sanction | None:
        record = self.known(player_id)
        return _if_in_force(record.mute) if record.HasField("mute") else None

    def banned(self) -> frozenset[str]:
        """The ids of all who are banned now. The set is computed again only after a record changes or a ban ends."""
        if now_ms() >= self._banned_until_ms:
            bans = {each: ban for each in self._ever_sanctioned if (ban := self.ban_of(each)) is not None}
            self._banned = frozenset(bans)
            self._banned_until_ms = min((ban.until_ms or math.inf for ban in bans.values()), default=math.inf)
        return self._banned

    def ever_sanctioned(self) -> list[str]:
        """The ids of all who are banned or muted now, and of some who no longer are."""
        return list(self._ever_sanctioned)

    def unsettled(self) -> list[str]:
        return list(filter(self.is_unsettled, self._unsettled))

    def is_unsettled(self, player_id: str) -> bool:
        """Whether the player has a ban that may have more tournaments to reach."""
        return player_id in self._unsettled and self.own_ban_of(player_id) is not None

    def being_revoked(self) -> list[str]:
        """The ids of the players whose `RevokeTokens` may have more tournaments to reach."""
        return list(self._revoking)

    def known(self, record_id: str) -> RevocationRecord:
        return self._known.get(record_id, _NONE)[1]

    def check_not_banned(self, player_id: str) -> None:
        if (ban := self.ban_of(player_id)) is not None:
            who = "This link came from a player who is" if ban.source_player_id else "You are"
            raise sanction_refusal("PLAYER_BANNED", f"{who} banned from this server.", ban)

    def check_not_muted(self, player_id: str) -> None:
        if (mute := self.mute_of(player_id)) is not None:
            raise sanction_refusal("PLAYER_MUTED", "A moderator has muted you.", mute)

    def check_token(self, actor: Actor, generation: int, tournament_generation: int) -> None:
        """Refuses a token with these claims if it does not work now."""
        self.check_not_banned(actor.player_id)
        if generation < self.known(actor.player_id).generation:
            raise Refusal("TOKEN_REVOKED", "The token has been revoked.")
        if not actor.tournament_id:
            return
        tournament = self.known(actor.tournament_id)
        for derived in tournament.derived_bans:
            if _ends(derived, actor, tournament_generation) and self.own_ban_of(derived.source_player_id) is not None:
                raise Refusal("TOKEN_REVOKED", "A banned player could have copied this link. Ask for a new one.")
        if any(_ends(derived, actor, tournament_generation) for derived in tournament.derived_revocations):
            raise Refusal("TOKEN_REVOKED", "This link came from a token that has been revoked. Ask for a new one.")

    async def catch_up(self) -> None:
        async for stored in self._records.read(self._position):
            self._remember(stored)

    async def follow(self, on_revoked: Callable[[str], None]) -> None:
        """Calls `on_revoked` with the id of each player or tournament whose record changes."""

        async def handle(stored: Stored) -> None:
            on_revoked(self._remember(stored))

        await self._records.follow("revocations", self._position, handle)

    async def get(self, record_id: str) -> RevocationRecord:
        """Reads a record from JetStream, and brings its copy in memory up to date."""
        if (stored := await self._records.get(record_id)) is not None:
            self._keep(stored)
        return self.known(record_id)

    async def add(self, revocation: Revocation) -> None:
        """Revokes a player's older tokens. The generation only rises, so a late repeat never undoes a newer one."""

        def change(record: RevocationRecord) -> None:
            if revocation.generation > record.generation:
                record.generation, record.revoked_at_ms = revocation.generation, now_ms()

        await self._change(revocation.player_id, change)

    async def revoke(self, player_id: str, request: str) -> None:
        """Revokes all of a player's tokens, unless their latest revocation was for the same request."""

        def change(record: RevocationRecord) -> None:
            if record.revoking.request != request:
                record.generation, record.revoked_at_ms = record.generation + 1, now_ms()
                at_ms = max(now_ms(), record.revoking.at_ms + 1)
                record.revoking.CopyFrom(Revoking(request=request, at_ms=at_ms))

        await self._change(player_id, change)

    async def settle_revoking(self, player_id: str, at_ms: int) -> None:
        def change(record: RevocationRecord) -> None:
            if record.revoking.at_ms == at_ms:
                record.revoking.settled = True

        await self._change(player_id, change)

    async def derive_revocation(self, tournament_id: str, derived: DerivedBan) -> bool:
        """Ends a tournament's tokens for good, once for each of a player's revocations. Returns whether it did."""

        def change(record: RevocationRecord) -> None:
            entries, source_id = record.derived_revocations, derived.source_player_id
            same = (each for each in entries if each.source_player_id == source_id)
            entry = next(same, None) or entries.add(source_player_id=source_id)
            if entry.since_ms < derived.since_ms:
                record.generation += 1
                entry.generation, entry.since_ms = record.generation, derived.since_ms
                entry.ends_arbiters = derived.ends_arbiters

        return await self._change(tournament_id, change)

    async def ban(self, player_id: str, ban: Sanction, by: Actor) -> None:
        """Bans a player. If they are banned already, only the reason and the end change."""

        def change(record: RevocationRecord) -> None:
            if _ban_in(record) is None or not record.ban.since_ms:
                record.ClearField("ban")
                record.ban.since_ms, record.ban_settled = ban.since_ms, False
            record.banned, record.ban.until_ms, record.ban.reason = True, ban.until_ms, ban.reason
            record.banned_by.CopyFrom(by)

        await self._change(player_id, change)

    async def copy_ban(self, source_id: str, organizer_id: str) -> None:
        """Bans an organizer in the eyes of release 0.1.0 alone, which knows no derived bans."""

        def change(record: RevocationRecord) -> None:
            if not record.banned:
                record.banned, record.ban_settled, record.ban.source_player_id = True, True, source_id

        await self._change(organizer_id, change)

    async def unban(self, player_id: str) -> None:
        def change(record: RevocationRecord) -> None:
            for field in ("banned", "ban", "banned_by", "ban_settled"):
                record.ClearField(field)

        await self._change(player_id, change)

    async def settle(self, player_id: str, since_ms: int) -> None:
        def change(record: RevocationRecord) -> None:
            if record.banned and record.ban.since_ms == since_ms:
                record.ban_settled = True

        await self._change(player_id, change)

    async def derive(self, tournament_id: str, derived: DerivedBan) -> bool:
        """Records what a ban ends in a tournament, and returns whether any of it is new.

        Only the first time for each ban does the tournament's generation rise, so a repeat ends no fresh link.
        """

        def change(record: RevocationRecord) -> None:
            same = (each for each in record.derived_bans if each.source_player_id == derived.source_player_id)
            entry = next(same, None) or record.derived_bans.add(source_player_id=derived.source_player_id)
            if not entry.generation or entry.since_ms != derived.since_ms:
                record.generation += 1
                entry.generation, entry.since_ms = record.generation, derived.since_ms
            entry.ends_arbiters = derived.ends_arbiters
            # A replica that read the tournament's log earlier must not take back what another found later.
            generations = {each.player_id: each.generation for each in entry.identities}
            for each in derived.identities:
                generations[each.player_id] = max(each.generation, generations.get(each.player_id, 0))
            del entry.identities[:]
            entry.identities.extend(Revocation(player_id=key, generation=value) for key, value in generations.items())

        return await self._change(tournament_id, change)

    async def set_mute(self, player_id: str, mute: Sanction | None) -> None:
        def change(record: RevocationRecord) -> None:
            record.ClearField("mute")
            if mute is not None:
                record.mute.CopyFrom(mute)

        await self._change(player_id, change)

    async def _change(self, record_id: str, change: Callable[[RevocationRecord], None]) -> bool:
        """Applies a change to the stored record, again after any conflict. Returns whether it made a difference."""
        while True:
            stored = await self._records.get(record_id)
            old = RevocationRecord.FromString(stored.data) if stored else RevocationRecord(id=record_id)
            new = RevocationRecord()
            new.CopyFrom(old)
            change(new)
            with suppress(Conflict):
                if new != old:
                    await self._records.put(record_id, new.SerializeToString(), after=stored.position if stored else 0)
                return new != old

    def _remember(self, stored: Stored) -> str:
        self._position = max(self._position, stored.position)
        return self._keep(stored)

    def _keep(self, stored: Stored) -> str:
        record = RevocationRecord.FromString(stored.data)
        if stored.position > self._known.get(record.id, _NONE)[0]:
            self._known[record.id] = stored.position, record
            self._banned_until_ms = 0
            (self._unsettled.add if record.banned and not record.ban_settled else self._unsettled.discard)(record.id)
            is_revoking = record.HasField("revoking") and not record.revoking.settled
            (self._revoking.add if is_revoking else self._revoking.discard)(record.id)
            if record.banned or record.HasField("mute"):
                self._ever_sanctioned.add(record.id)
            for derived in record.derived_bans:
                for identity in derived.identities:
                    self._derived.setdefault(identity.player_id, {})[derived.source_player_id] = identity.generation
                    self._ever_sanctioned.add(identity.player_id)
        return record.id


def _ends(derived: DerivedBan, actor: Actor, tournament_generation: int) -> bool:
    is_listed_earlier = tournament_generation < derived.generation
    return is_listed_earlier and (derived.ends_arbiters or actor.authority != AUTHORITY_ORGANIZER)


def _ban_in(record: RevocationRecord) -> Sanction | None:
    return _if_in_force(record.ban) if record.banned and not record.ban.source_player_id else None


def _if_in_force(sanction: Sanction) -> Sanction | None:
    return sanction if not sanction.until_ms or now_ms() < sanction.until_ms else None
