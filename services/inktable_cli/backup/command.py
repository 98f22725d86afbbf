"""`inktable backup` and `inktable restore`. Each imports its work only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

from inktable_cli.common.options import DataDir, NatsUrl


def backup(
    file: Annotated[Path, typer.Argument(help="It is replaced once the new backup is whole.")],
    data_dir: DataDir = None,
    nats_url: NatsUrl = None,
) -> None:
    """Write all of a server's data to a file, also while it runs. The file holds the signing keys: keep it secret."""
    from inktable_cli.backup.running import run, write_backup

    run(write_backup, file, data_dir, nats_url)


def restore(file: Path, data_dir: DataDir = None, nats_url: NatsUrl = None) -> None:
    """Put a backup into a new data folder or an empty NATS. The signing keys go to the data folder."""
    from inktable_cli.backup.running import restore_backup, run

    run(restore_backup, file, data_dir, nats_url)
