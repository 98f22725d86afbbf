"""Packs a data folder for the set, and checks that the set says nothing of the machine that made it."""

import lzma
import socket
import tarfile
import zipfile
from pathlib import Path

from inktable.infra.runtime.keys import KEY_FILE
from tests.support.examples import ROOT

_MODIFIED_S = 1_577_880_000  # 2020-01-01 12:00 UTC
# A shorter name would turn up by chance.
_TELLING_CHARS = 6


def pack(data, out):
    """The embedded servers' logs and configurations name this machine's paths, and are written anew at each start."""

    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=_MODIFIED_S, deep=False)

    with tarfile.open(out, "w:xz") as packed:
        for name in (KEY_FILE, "nats"):
            packed.add(data / name, name, filter=anonymous)


def _contents(file):
    if file.suffix == ".xz":
        return lzma.decompress(file.read_bytes())
    if file.suffix == ".backup":
        with zipfile.ZipFile(file) as backup:
            return b"".join(map(backup.read, backup.namelist()))
    return file.read_bytes()


def assert_names_no_machine(out, scratch):
    names = [str(scratch), str(ROOT), f"{Path.home()}/", socket.gethostname()]
    for file in out.iterdir():
        contents = _contents(file)
        found = [name for name in names if len(name) >= _TELLING_CHARS and name.encode() in contents]
        assert not found, f"{file.name} holds {found}"
