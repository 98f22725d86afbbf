"""How each embedded server is configured, started and asked whether it is ready.

The password goes in the configuration file, where other users cannot read it. Paths go on the command line, where they
need no quoting.
"""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from inktable.infra.nats.space import LARGEST_STORE_BYTES
from inktable.infra.runtime.ports import LOOPBACK
from inktable_launcher.programs.binaries import NATS_SERVER, REDIS_SERVER, Program

_NATS_USER = "inktable"


@dataclass(frozen=True)
class ServerConfig(ABC):
    program: ClassVar[Program]
    data_dir: Path
    port: int
    password: str

    def file(self, extension: str) -> Path:
        return self.data_dir / f"{self.program.name}.{extension}"

    @abstractmethod
    def config(self) -> str:
        """The text of the configuration file."""

    @abstractmethod
    def arguments(self) -> list[str]:
        """The command line after the binary."""

    @abstractmethod
    def ping(self) -> bytes:
        """A request that logs in, and that a ready server answers with PONG."""

    @abstractmethod
    def url(self) -> str:
        """The address for clients, with the credentials."""


class NatsConfig(ServerConfig):
    program = NATS_SERVER

    def config(self) -> str:
        return (
            f'listen: "{LOOPBACK}:{self.port}"\n'
            f'authorization {{ user: "{_NATS_USER}", password: "{self.password}" }}\n'
            # NATS would fix its limit by the space that is free as it starts. The services follow the disk instead.
            f"jetstream {{ sync_interval: always, max_file_store: {LARGEST_STORE_BYTES} }}\n"
        )

    def arguments(self) -> list[str]:
        return ["--config", str(self.file("conf")), "--store_dir", str(self.data_dir / "nats")]

    def ping(self) -> bytes:
        login = json.dumps({"user": _NATS_USER, "pass": self.password, "verbose": False})
        return f"CONNECT {login}\r\nPING\r\n".encode()

    def url(self) -> str:
        return f"nats://{_NATS_USER}:{self.password}@{LOOPBACK}:{self.port}"


class RedisConfig(ServerConfig):
    program = REDIS_SERVER

    def config(self) -> str:
        # By default Redis wakes ten times a second to look for expired keys.
        return f'bind {LOOPBACK}\nport {self.port}\nrequirepass {self.password}\nsave ""\nappendonly no\nhz 1\n'

    def arguments(self) -> list[str]:
        return [str(self.file("conf")), "--dir", str(self.data_dir)]

    def ping(self) -> bytes:
        return f"AUTH {self.password}\r\nPING\r\n".encode()

    def url(self) -> str:
        return f"redis://:{self.password}@{LOOPBACK}:{self.port}/0"
