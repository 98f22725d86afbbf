"""A live channel that reconnects when it is cut, and resends the requests that had no answer."""

import asyncio
import math
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress

from inktable.client.backoff import Backoff
from inktable.client.silence import SilenceLimit
from inktable.client.transport import Channel, Transport, answer_wait_s
from inktable.protocol import limits
from inktable.protocol.codecs import too_large
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.live_pb2 import Answer, FollowRequest, FollowResponse, Hello

# Has a token replaced if it can, and returns whether `Hello.token` is now another.
ReplaceToken = Callable[[str], Awaitable[bool]]

_ENDS_A_TOKEN = ("TOKEN_EXPIRED", "TOKEN_REVOKED")


class Connection:
    def __init__(
        self,
        transport: Transport,
        hello: Hello,
        receive: Callable[[FollowResponse], Awaitable[None]],
        patience_s: float,
        reconnect_for_s: float,
        replace_token: ReplaceToken | None = None,
    ) -> None:
        """`patience_s` limits the tries of a request and of the first connection, and `reconnect_for_s` later ones."""
        self._transport, self._hello, self._receive, self._patience_s = transport, hello, receive, patience_s
        self._reconnect_for_s = reconnect_for_s
        self._replace_token = replace_token
        # The token that the server holds, the latest that it was sent, and whether it has warned of the first's expiry.
        self._token = self._sent_token = hello.token
        self._is_expiring = False
        self._renewing: asyncio.Task[None] | None = None
        self._silence = SilenceLimit()
        self._channel: Channel | None = None
        self._writes: set[asyncio.Task[None]] = set()
        # Ends the current connection when it expires.
        self._stalled = asyncio.timeout(None)
        self._unanswered: dict[str, tuple[FollowRequest, asyncio.Future[Answer]]] = {}
        self.failure: BaseException | None = None

    @property
    def is_open(self) -> bool:
        return self._channel is not None

    async def run(self) -> None:
        """Keeps the channel connected. Returns only when it has failed for good, with `failure` set."""
        backoff = Backoff(self._patience_s, longest_hint_s=math.inf)
        try:
            while True:
                try:
                    await self._follow(backoff)
                except Refusal as refusal:
                    if refusal.reason == "TOKEN_EXPIRED":
                        await self._ask_for_token()
                    is_renewed = refusal.reason in _ENDS_A_TOKEN and self._hello.token != self._token
                    # A gateway of release 0.1.0, as met during an upgrade, looks for a room in every `hello`.
                    is_too_old = refusal.reason == "ROOM_NOT_FOUND" and bool(self._hello.tournament_id)
                    reconnects = is_renewed or is_too_old or refusal.reason == "TOO_SLOW"
                    await backoff.wait_or_raise(unavailable("The server") if reconnects else refusal)
        except Exception as error:
            self.failure = error
        finally:
            if self._renewing is not None:
                self._renewing.cancel()
            self.failure = self.failure or RuntimeError("the live channel was closed")
            for _, answer in self._unanswered.values():
                if not answer.done():
                    answer.set_exception(self.failure)

    async def send(self, request: FollowRequest) -> None:
        """Sends a request without waiting for an answer. The request is dropped if the channel is down."""

        async def write(channel: Channel) -> None:
            with suppress(Refusal):
                await channel.send(request)

        if (channel := self._channel) is not None:
            # The write has a task of its own, because a caller who gives up must not leave half a message written.
            writing = asyncio.create_task(write(channel))
            self._writes.add(writing)
            writing.add_done_callback(self._writes.discard)
            await asyncio.wait([writing], timeout=answer_wait_s(request))
            if not writing.done():
                self._replace(channel)

    async def ask(self, request: FollowRequest) -> Answer:
        """Sends a request that gets an `answer`, under a new id, until it is answered or `patience_s` has passed."""
        request_id = uuid.uuid4().hex
        getattr(request, request.WhichOneof("kind") or "").request_id = request_id
        if request.ByteSize() > limits.REQUEST_BYTES:
            # The server would not read the request's id, so its refusal could not be matched to the request.
            raise too_large()
        backoff = Backoff(self._patience_s)
        try:
            while self.failure is None:
                future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
                self._unanswered[request_id] = request, future
                channel = self._channel
                try:
                    async with asyncio.timeout(answer_wait_s(request)):
                        await self.send(request)
                        answer = await future
                except TimeoutError:
                    future.cancel()
                    # A channel can go on bringing messages while it carries none to the server.
                    self._replace(channel)
                    await backoff.wait_or_raise(unavailable("The server"))
                    continue
                if not answer.HasField("error"):
                    return answer
                await backoff.wait_or_raise(Refusal.from_error(answer.error))
            raise self.failure
        finally:
            self._unanswered.pop(request_id, None)

    async def _ask_for_token(self) -> None:
        if self._replace_token is not None:
            await self._replace_token(self._token)

    async def _renew(self) -> None:
        with suppress(Exception):  # It is tried again when the token expires, and its error is raised then.
            await self._ask_for_token()
        await self._offer_token()

    async def _offer_token(self) -> None:
        if self._is_expiring and self._hello.token != self._sent_token:
            self._sent_token = self._hello.token
            await self.send(FollowRequest(token=self._sent_token))

    def _replace(self, stalled: Channel | None) -> None:
        if stalled is not None and stalled is self._channel:
            self._channel = None
            self._stalled.reschedule(0)

    async def _follow(self, backoff: Backoff) -> None:
        try:
            async with (
                asyncio.timeout(None) as self._stalled,
                asyncio.timeout(self._silence.seconds) as silence,
                self._transport.open_channel() as channel,
            ):
                try:
                    self._token = self._sent_token = self._hello.token
                    self._is_expiring = False
                    await channel.send(FollowRequest(hello=self._hello))
                    await self._read(channel, silence, backoff)
                finally:
                    self._channel = None
                    for writing in self._writes:
                        writing.cancel()
        except TimeoutError:
            self._silence.note_exceeded()
            self._transport.forget_connections()
            raise unavailable("The server") from None

    async def _read(self, channel: Channel, silence: asyncio.Timeout, backoff: Backoff) -> None:
        loop = asyncio.get_running_loop()
        while True:
            silence.reschedule(loop.time() + self._silence.seconds)
            message = await channel.receive()
            if message.HasField("closing"):
                refusal = Refusal.from_error(message.closing)
                if refusal.reason == "UNAVAILABLE":
                    # The gateway is stopping or cut off, and only a new connection can lead to another.
                    self._transport.forget_connections()
                raise refusal
            silence.reschedule(None)
            self._silence.note_message()
            await self._handle(channel, message)
            if self._channel is not None:
                backoff.limit_s = self._reconnect_for_s
                if message.WhichOneof("kind") in ("heartbeat", "game", "answer"):
                    backoff.reset()

    async def _handle(self, channel: Channel, message: FollowResponse) -> None:
        if message.HasField("answer"):
            _, future = self._unanswered.get(message.answer.request_id, (None, None))
            if future is not None and not future.done():
                future.set_result(message.answer)
            return
        if message.HasField("token_expiring"):
            self._is_expiring = True
            if self._renewing is None or self._renewing.done():
                self._renewing = asyncio.create_task(self._renew())
        elif message.HasField("token_accepted"):
            self._token, self._is_expiring = self._sent_token, False
        elif self._is_expiring:
            await self._offer_token()
        if message.HasField("welcome"):
            self._channel = channel
            for request, future in list(self._unanswered.values()):
                if not future.done():
                    await self.send(request)
        await self._receive(message)
