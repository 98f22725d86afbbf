"""`inktable backup` and `inktable restore`. Each imports its work only when it runs."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from inktable_cli.common.options import DataDir, NatsUrl
from inktable_cli.common.output import print_safely


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write. An old one is replaced only on success.")],
    data_dir: DataDir = None,
    nats_url: NatsUrl = None,
) -> None:
    """Write all of a server's data to a file, also while it runs. The file holds the signing keys: keep it secret."""
    from rich.filesize import decimal

    from inktable.infra.runtime.settings import load_settings
    from inktable_cli.common.signals import run_or_exit
    from inktable_launcher.backups import write_backup

    size = run_or_exit(write_backup(load_settings(data_dir=data_dir, nats_url=nats_url), file))
    print_safely(f"Wrote {file} ({decimal(size)}). It holds the signing keys, so keep it secret.")


def restore(file: Path, data_dir: DataDir = None, nats_url: NatsUrl = None) -> None:
    """Put a backup into a new data folder or an empty NATS. The signing keys go to the data folder."""
    from inktable.infra.runtime.settings import load_settings
    from inktable_cli.common.signals import run_or_exit
    from inktable_launcher.backups import restore_backup

    settings = load_settings(data_dir=data_dir, nats_url=nats_url)
    restored = run_or_exit(restore_backup(settings, file))
    print(f"Restored the backup of {datetime.fromtimestamp(restored.made_at_ms / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC.")
    if restored.lost_records:
        print(
            f"The file lacks {restored.lost_records} of the records, which changed while Inktable 0.1.0 wrote it. "
            "Check the webhooks, API keys and bans."
        )
    if restored.key_file:
        print_safely(f"Its signing keys are in {restored.key_file}.")
    if restored.game_streams != settings.game_streams:
        print(f"Start the server with INKTABLE_GAME_STREAMS={restored.game_streams}.")
