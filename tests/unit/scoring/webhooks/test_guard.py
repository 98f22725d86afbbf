"""Which targets a webhook may have. Nothing here connects, or looks a name up."""

import socket

import pytest

from inktable_scoring.webhooks.guard import Guard, NotAllowed
from tests.support.game import refused

PUBLIC = ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
NOT_PUBLIC = """
    127.0.0.1 127.255.0.9 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.7 100.64.0.1
    192.0.0.100 192.0.2.1 192.88.99.1 198.18.0.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fc00::1 fd12::1 fec0::1 ff02::1 ff0e::1 2001:db8::1 3fff::1 100::1
    ::ffff:127.0.0.1 ::ffff:a01:203 ::ffff:0:7f00:1 ::127.0.0.1 64:ff9b::7f00:1 64:ff9b::a9fe:7 64:ff9b:1::5db8:d822
    2002:7f00:1::1 2001:0:4136:e378::1
""".split()  # noqa: SIM905
SPELLINGS = "2130706433 0x7f000001 0x7f.1 017700000001 0177.0.0.1 127.1 0 127.0.0.1. １２７.0.0.1 127。0。0。1 10.513"


class FakeResolver:
    def __init__(self, names):
        self.names = names

    async def resolve(self, host, port, family):
        if host not in self.names:
            raise socket.gaierror
        return [{"host": address} for address in self.names[host]]


def guard(names=(), allow_private=False):
    return Guard(allow_private=allow_private, resolver=FakeResolver(dict(names)))


def url_of(address):
    return f"https://[{address}]/in" if ":" in address else f"https://{address}/in"


def target(address):
    return socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, 443)


@pytest.mark.parametrize("address", NOT_PUBLIC)
async def test_an_address_that_is_not_public_is_refused_as_itself_behind_a_name_and_when_connecting(address):
    with refused("TARGET_NOT_ALLOWED"):
        await guard().check(url_of(address))
    with refused("TARGET_NOT_ALLOWED"):
        await guard({"hooks.test": [PUBLIC[0], address]}).check("https://hooks.test/in")
    with pytest.raises(NotAllowed):
        guard().open_socket(target(address))
    await guard(allow_private=True).check(url_of(address))


@pytest.mark.parametrize("address", PUBLIC)
async def test_a_public_address_is_allowed(address):
    await guard().check(url_of(address))
    await guard({"hooks.test": [address]}).check("http://HOOKS.test:8443/in?token=1")
    with guard().open_socket(target(address)) as unconnected:
        assert unconnected.type == socket.SOCK_STREAM


@pytest.mark.parametrize("host", [*SPELLINGS.split(), "localhost", "LocalHost.", "app.localhost", "fe80::1%25eth0"])
async def test_no_spelling_hides_a_private_address(host):
    with refused("TARGET_NOT_ALLOWED"):
        await guard().check(url_of(host))


@pytest.mark.parametrize(
    "url",
    [
        *[
            "",
            "hooks.test/in",
            "ftp://hooks.test",
            "file:///results",
            "https://",
            "https://[::1",
            "https://unknown.test",
        ],
        *["https://hooks.test:0", "https://hooks.test:70000", "https://ana:pw@hooks.test", "https://1572395042/"],
        *["https://hooks.test/a b", "https://hooks.test/\r\nx:1", "https://hooks.test/" + "x" * 2000],
    ],
)
async def test_what_cannot_be_posted_to_is_an_invalid_url(url):
    with refused("INVALID_FIELD") as caught:
        await guard({"hooks.test": PUBLIC}).check(url)
    assert caught.value.metadata["field"] == "url"
