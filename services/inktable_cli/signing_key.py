"""`inktable signing-key`: edits the data folder's list of signing keys."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from inktable.infra.runtime.errors import StartupError
from inktable_cli.common.options import DataDir, Json

signing_key = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Rotate the key that signs tokens and archives."
)

KeyId = Annotated[str, typer.Argument(metavar="ID", help="From `signing-key list`.")]
Keys = list[str]


@signing_key.command("list")
def list_keys(data_dir: DataDir = None, as_json: Json = False) -> None:
    """List the keys. The first signs, and the others are still accepted."""
    _change(data_dir, as_json, lambda keys: keys)


@signing_key.command()
def rotate(data_dir: DataDir = None, as_json: Json = False) -> None:
    """Make a key that signs, and go on accepting the others. With several replicas, `add` and then `use` it."""
    from inktable.infra.runtime.keys import new_signing_key

    _change(data_dir, as_json, lambda keys: [new_signing_key(), *keys], may_be_lost=True)


@signing_key.command()
def add(data_dir: DataDir = None, as_json: Json = False) -> None:
    """Make a key that is accepted but does not sign yet. It is listed last."""
    from inktable.infra.runtime.keys import new_signing_key

    _change(data_dir, as_json, lambda keys: [*keys, new_signing_key()])


@signing_key.command()
def use(key_id: KeyId, data_dir: DataDir = None, as_json: Json = False) -> None:
    """Have a listed key sign."""
    _change(data_dir, as_json, lambda keys: list(dict.fromkeys([_find(keys, key_id), *keys])))


@signing_key.command()
def retire(key_id: KeyId, data_dir: DataDir = None, as_json: Json = False) -> None:
    """Delete a key, which ends every token that it signed."""

    def without(keys: Keys) -> Keys:
        if (retired := _find(keys, key_id)) == keys[0]:
            raise StartupError("that key signs; `rotate`, or `use` another, first")
        return [key for key in keys if key != retired]

    _change(data_dir, as_json, without)


def _change(data_dir: Path | None, as_json: bool, change: Callable[[Keys], Keys], *, may_be_lost: bool = False) -> None:
    from inktable.infra.runtime.keys import KEY_FILE, MOST_KEYS, public_archive_key, read_key_file, write_key_file
    from inktable.infra.runtime.settings import load_settings

    settings = load_settings(data_dir=data_dir)
    if settings.signing_key is not None:
        raise StartupError("INKTABLE_SIGNING_KEY overrides the key file; change it and INKTABLE_OTHER_SIGNING_KEYS")
    path = settings.data_dir / KEY_FILE
    is_lost = may_be_lost and settings.data_dir.is_dir() and not path.exists()
    keys = change(before := [] if is_lost else read_key_file(path))
    if len(keys) > max(MOST_KEYS, len(before)):
        raise StartupError(f"there may be {MOST_KEYS} signing keys at most; retire one first")
    if keys != before:
        write_key_file(path, keys)
        effect = "There was no key to keep, so older tokens end." if is_lost else "Games go on."
        typer.echo(f"Restart the server for this to take effect. {effect}", err=True)
    rows = [{"id": _id_of(key), "signs": key == keys[0], "archive_key": public_archive_key(key).hex()} for key in keys]
    lines = (f"{row['id']}  {'signs' if row['signs'] else 'accepted'}" for row in rows)
    print(json.dumps(rows) if as_json else "\n".join(lines))


def _id_of(key: str) -> str:
    from inktable.infra.runtime.keys import public_archive_key

    return public_archive_key(key).hex()[:8]


def _find(keys: Keys, key_id: str) -> str:
    for key in keys:
        if _id_of(key) == key_id:
            return key
    raise StartupError("there is no such signing key; `inktable signing-key list` shows the ids")
