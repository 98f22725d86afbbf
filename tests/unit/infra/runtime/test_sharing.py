import pytest

from inktable.infra.runtime import sharing
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.sharing import best_address, share_url


@pytest.mark.parametrize(
    ("interfaces", "best"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.23"}, "192.168.1.23"),
        ({"virbr0": "192.168.122.1", "tun0": "10.8.0.2", "eth0": "172.20.4.9"}, "172.20.4.9"),
        ({"eth0": "169.254.3.3", "eth1": "203.0.113.9"}, "203.0.113.9"),
        ({"lo": "127.0.0.1"}, None),
    ],
)
def test_the_address_to_share_is_the_one_that_a_phone_is_likeliest_to_reach(interfaces, best):
    assert best_address(interfaces.items()) == best


@pytest.mark.parametrize(
    ("settings", "url"),
    [
        ({"host": "127.0.0.1"}, ""),
        ({"host": "localhost"}, ""),
        ({"host": "0.0.0.0"}, "http://192.168.1.23:8080"),
        ({"host": "192.168.7.7"}, "http://192.168.7.7:8080"),
        ({"host": "127.0.0.1", "public_url": "https://games.example/"}, "https://games.example"),
    ],
)
def test_the_url_to_share_follows_from_the_settings(monkeypatch, settings, url):
    monkeypatch.setattr(sharing, "best_address", lambda interfaces: "192.168.1.23")
    assert share_url(Settings(port=8080, **settings)) == url
