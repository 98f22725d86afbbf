import pytest

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import load_settings
from inktable.protocol import limits
from inktable_gateway.auth.addresses import Addresses, source
from inktable_gateway.auth.meters import RateLimit
from tests.support.game import refused


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def test_a_rate_gives_its_burst_and_says_exactly_how_long_to_wait():
    rate = RateLimit("moves", 3, 2, clock := Clock())
    for _ in range(2):
        rate.spend("ana", 3)
        for _ in range(2):
            with refused("RATE_LIMITED") as caught:
                rate.spend("ana")
            assert caught.value.metadata == {"limit": "moves", "retry_after_ms": "500"}
        rate.spend("bia")
        clock.now += 0.5
        rate.spend("ana")
        clock.now += 1000


def test_a_rate_remembers_a_bounded_number_of_keys_and_keeps_the_busiest():
    rate = RateLimit("guests", 1, 0.001, clock := Clock())
    rate.spend("insistent")
    for number in range(limits.METERED_KEYS + 1000):
        rate.spend(str(number))
        if number % 10_000 == 0:
            with refused("RATE_LIMITED"):
                rate.spend("insistent")
    assert len(rate) == limits.METERED_KEYS
    clock.now += 2000
    rate.spend("late")
    assert len(rate) == 1


def test_a_stylus_that_sends_each_point_alone_can_still_resend_a_whole_canvas():
    rate = RateLimit("ink", limits.INK_BURST, limits.INK_PER_S, clock := Clock())
    for tick in range(120 * 180):
        clock.now += 1 / 120
        rate.spend("ana", 1 + limits.INK_CHUNK_COST)
        if tick % (120 * 60) == 0:
            rate.spend("ana", limits.POINTS_PER_CANVAS + limits.CHUNKS_PER_CANVAS * limits.INK_CHUNK_COST)
    with refused("RATE_LIMITED"):
        rate.spend("ana", limits.INK_BURST + 1)


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted"),
    [
        ("127.0.0.1", [], None),
        ("::ffff:127.0.0.1", [], None),
        ("198.51.100.9", [], None),
        ("192.0.2.1", ["127.0.0.1"], "192.0.2.1"),
        ("127.0.0.1", ["192.0.2.1"], "127.0.0.1"),
        ("10.0.0.1", ["127.0.0.1, 192.0.2.1"], "192.0.2.1"),
        ("10.0.0.1", ["192.0.2.7", "192.0.2.1:4711 , 10.2.3.4"], "192.0.2.1"),
        ("10.0.0.1", ["::ffff:192.0.2.1"], "192.0.2.1"),
        ("10.0.0.1", ["198.51.100.9"], None),
        ("10.0.0.1", ["198.51.100.9, unknown"], "10.0.0.1"),
        ("10.0.0.1", [""], "10.0.0.1"),
        ("10.0.0.1", ["[2001:DB8:0:1:a:b:c:d]:443"], "2001:db8:0:1::/64"),
        ("2001:db8:0:1::2%eth0", [], "2001:db8:0:1::/64"),
        ("", [], "unknown"),
    ],
)
def test_a_call_counts_against_the_first_address_that_is_no_trusted_proxy(peer, forwarded, counted):
    settings = load_settings(trusted_proxies="10.0.0.0/8", exempt_networks="127.0.0.1, 198.51.100.7/24")
    assert Addresses(settings).source_of(peer, forwarded) == counted


@pytest.mark.parametrize(("peer", "counted"), [("ipv4:127.0.0.1:9", "127.0.0.1"), ("ipv6:%5B::1%5D:9", "::/64")])
def test_a_grpc_peer_is_read_and_loopback_need_not_be_exempt(peer, counted):
    Addresses(load_settings()).note_grpc(peer, [])
    assert source.get() is None
    Addresses(load_settings(exempt_networks="none")).note_grpc(peer, [])
    assert source.get() == counted


def test_a_bad_network_gets_one_line(monkeypatch):
    monkeypatch.setenv("INKTABLE_TRUSTED_PROXIES", "10.0.0.0/8, proxy.example")
    with pytest.raises(StartupError, match=r"^INKTABLE_TRUSTED_PROXIES is not valid: 'proxy.example' is not an.*8$"):
        load_settings()
