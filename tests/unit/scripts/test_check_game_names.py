import subprocess

from scripts.check_game_names import REGISTRIES, offences


def test_at_most_eight_files_are_excused():
    assert len(REGISTRIES) <= 8


def test_a_game_may_be_named_only_in_its_own_files_and_the_registries(tmp_path):
    files = {
        "services/lobby.py": "x = 1\nif game == 'no-limite':",
        "clients/web/src/Room.tsx": "view.noLimite",
        "libs/inktable/games/pictomania/rules.py": "# Pictomania, unlike No Limite",
        "libs/inktable/games/no_limite/rules.py": "NO_LIMITE = 1",
        "libs/inktable/games/registry.py": "[PICTOMANIA, NO_LIMITE]",
        "libs/inktable/v1/game_pb2.py": "pictomania",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    assert sorted(offences(tmp_path)) == [
        "clients/web/src/Room.tsx:1: names no-limite",
        "libs/inktable/games/pictomania/rules.py:1: names no-limite",
        "services/lobby.py:2: names no-limite",
    ]
