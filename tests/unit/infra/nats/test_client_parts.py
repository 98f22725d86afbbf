import itertools
import random

from inktable.infra.nats.core.servers import Servers
from inktable.infra.nats.core.wire import Message, Parser

STREAM = (
    b'INFO {"a": 1} \r\n'
    b"MSG one 1 0\r\n\r\n"
    b"MSG caf\xc3\xa9 2 reply 14\r\nPING\r\nMSG 1 \r\n\r\n"
    b"PONG\r\n"
    b"HMSG three 3 16 16\r\nNATS/1.0 503\r\n\r\n\r\n"
    b"HMSG four 4 reply 18 22\r\nNATS/1.0\r\nA: b\r\n\r\ndata\r\n"
)


def test_the_parser_reads_the_same_however_the_bytes_are_split():
    chance = random.Random(1)
    for pieces in range(len(STREAM)):
        read = []
        parser = Parser(lambda *delivery, read=read: read.append(delivery), read.append)
        cuts = [0, *sorted(chance.sample(range(1, len(STREAM)), pieces)), len(STREAM)]
        for start, end in itertools.pairwise(cuts):
            parser.feed(STREAM[start:end])
        assert read == [
            'INFO {"a": 1} ',
            ("1", Message("one", "", b"", b"")),
            ("2", Message("café", "reply", b"", b"PING\r\nMSG 1 \r\n")),
            "PONG",
            ("3", Message("three", "", b"NATS/1.0 503\r\n\r\n", b"")),
            ("4", Message("four", "reply", b"NATS/1.0\r\nA: b\r\n\r\n", b"data")),
        ]
    assert [read[at][1].status for at in (1, 4, 5)] == [b"", b"503", b""]


def test_a_url_gives_a_password_a_token_or_neither():
    servers = Servers("tls://ink:secret@a:1,nats://token@[::1],c").in_order(None)
    assert {(server.host, server.port): server.credentials for server in servers} == {
        ("a", 1): {"user": "ink", "pass": "secret"},
        ("::1", 4222): {"auth_token": "token"},
        ("c", 4222): {},
    }


def test_discovered_servers_come_after_the_named_ones_and_before_the_one_being_left():
    servers = Servers("tls://ink:secret@a:1,tls://ink:secret@b:1")
    left, other = servers.in_order(None)
    servers.discover(left, ["a:1", "10.0.0.3:1", "bad:port"])

    first, discovered, last = servers.in_order(left)

    assert (first, last) == (other, left)
    assert (discovered.host, discovered.tls_name, discovered.credentials) == ("10.0.0.3", left.host, left.credentials)
