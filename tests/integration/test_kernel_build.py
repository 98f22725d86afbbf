"""Building and picking the kernel, in a scratch checkout whose kernel is small enough to compile at once."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from scripts.build_kernel import EXTENSION_NAME, KERNEL

ROOT = Path(__file__).parents[2]
NO_COMPILER = {"CC": "/nonexistent"}
INSISTING = {"INKTABLE_KERNEL": "compiled"}


class Checkout:
    def __init__(self, root):
        self.root, self.kernel = root, root / KERNEL.relative_to(ROOT)
        self.source, self.extension = self.kernel / "compiled.pyx", self.kernel / EXTENSION_NAME
        for name in ["pyproject.toml", "README.md", "scripts/build_kernel.py", "scripts/hatch_build.py"]:
            self.write(name, (ROOT / name).read_text(encoding="utf-8"))
        for name in ["__init__.py", "choice.py"]:
            self.write(self.kernel / name, (KERNEL / name).read_text(encoding="utf-8"))
        for name in ["scripts/build_clients.py", "clients/web/dist/index.html", "decks/README.md"]:
            self.write(name, "")
        self.write(self.kernel.parent / "__init__.py", "")
        self.write(self.kernel / "python.py", "ANSWER = 'from Python'\n")
        self.write(self.source, "ANSWER = 'from C'\n")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def python(self, *arguments, **variables):
        own = {"PYTHONPATH": f"{self.root / 'services'}:{ROOT / 'libs'}", "INKTABLE_KERNEL": "", "CFLAGS": "-O0"}
        env = os.environ | own | variables
        command = [sys.executable, "-B", *arguments]
        return subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True, check=False)

    def build(self, *arguments, **variables):
        return self.python("scripts/build_kernel.py", *arguments, **variables)

    def runs(self, **variables):
        """What the kernel says of itself, or the error that importing it raises."""
        code = "from inktable_gateway.kernel import *; print(NAME, ANSWER, DESCRIPTION, sep='; ')"
        done = self.python("-c", code, **variables)
        return (done.stdout + done.stderr).splitlines()[-1]

    def wheel(self, **variables):
        """The wheel's file name, and the extensions in it."""
        done = self.python("-m", "hatchling", "build", "-t", "wheel", **variables)
        assert done.returncode == 0, done.stderr
        (wheel,) = self.root.glob("dist/*.whl")
        with ZipFile(wheel) as archive:
            return wheel.name, [name for name in archive.namelist() if name.endswith(".so")]


@pytest.fixture
def unbuilt(tmp_path):
    return Checkout(tmp_path)


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("built"))
    done = checkout.build()
    assert done.returncode == 0, done.stderr
    assert {file.name for file in checkout.kernel.glob("compiled*")} == {"compiled.pyx", EXTENSION_NAME}
    return checkout.extension


@pytest.fixture
def built(unbuilt, extension):
    shutil.copy(extension, unbuilt.extension)
    return unbuilt


def assert_one_line(done, status, words):
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1), done.stderr
    assert words in done.stderr


def test_a_built_kernel_runs_unless_python_is_asked_for(built):
    assert built.runs() == built.runs(**INSISTING) == "compiled; from C; the compiled kernel"
    assert built.runs(INKTABLE_KERNEL="python").startswith("python; from Python; ")


def test_an_unbuilt_kernel_falls_back_and_says_how_to_get_it(unbuilt):
    assert re.fullmatch("python; from Python; .*is not built.*make kernel.*", unbuilt.runs())
    assert re.search("StartupError: .*is not built.*make kernel", unbuilt.runs(**INSISTING))


@pytest.mark.parametrize("changed", ["compiled.pyx", "included.pxi"])
def test_an_extension_from_other_source_never_runs(built, changed):
    built.write(built.kernel / changed, "ANSWER = 'new'\n")
    assert re.fullmatch("python; from Python; .*built from other source.*", built.runs())
    assert re.search("StartupError: .*built from other source", built.runs(**INSISTING))


def test_an_extension_that_does_not_load_falls_back(built):
    built.extension.write_bytes(b"not for this machine" + built.extension.read_bytes())
    assert re.fullmatch("python; from Python; .*does not load.*", built.runs())


def test_a_build_is_repeated_only_when_the_source_or_the_flags_change(built):
    assert built.build().stderr == ""
    assert "Compiling" in built.build(CFLAGS="-O0 -DOTHER").stderr
    built.write(built.source, "ANSWER = 'new'\n")
    assert "Compiling" in built.build(CFLAGS="-O0 -DOTHER").stderr
    assert built.runs().startswith("compiled; new; ")


def test_without_a_compiler_only_an_install_that_does_not_insist_succeeds(unbuilt):
    assert_one_line(unbuilt.build("--optional", **NO_COMPILER), 0, "Python kernel: there is no working C compiler")
    assert_one_line(unbuilt.build("--optional", **NO_COMPILER, **INSISTING), 1, "no working C compiler")
    assert_one_line(unbuilt.build(**NO_COMPILER), 1, "no working C compiler")


def test_without_pythons_headers_an_install_succeeds_and_names_them(unbuilt):
    unbuilt.write("cc.sh", 'for word; do shift; case $word in -I*) ;; *) set -- "$@" "$word";; esac; done; cc "$@"')
    assert_one_line(unbuilt.build("--optional", CC="sh cc.sh"), 0, "Python's headers are missing")


@pytest.mark.parametrize("source", ["def broken(:\n", 'cdef extern from "broken.h":\n    pass\n'], ids=["Cython", "C"])
def test_an_error_in_the_source_fails_the_install(unbuilt, source):
    unbuilt.write(unbuilt.source, source)
    done = unbuilt.build("--optional")
    assert (done.returncode, "broken" in done.stderr, "source does not compile" in done.stderr) == (1, True, True)
    assert unbuilt.build("--optional", INKTABLE_KERNEL="python").returncode == 0


def test_a_wheel_with_the_kernel_is_tagged_for_its_platform(unbuilt):
    name, extensions = unbuilt.wheel()
    assert re.search(rf"-cp3{sys.version_info.minor}-cp3\w+-(linux|macosx)_\w+\.whl$", name)
    assert extensions == [f"inktable_gateway/kernel/{EXTENSION_NAME}"]


def test_a_wheel_built_without_a_compiler_is_pure_whatever_lies_in_the_checkout(built):
    name, extensions = built.wheel(**NO_COMPILER)
    assert (name.endswith("-py3-none-any.whl"), extensions) == (True, [])


def test_an_editable_install_builds_in_the_checkout(unbuilt):
    done = unbuilt.python("-c", "import hatchling.build; hatchling.build.build_editable('dist')")
    assert done.returncode == 0, done.stderr
    assert unbuilt.runs().startswith("compiled; from C; ")


def test_the_real_kernel_never_turns_bounds_checks_off():
    sources = [*KERNEL.glob("*.pyx"), *KERNEL.glob("*.px[di]")]
    assert sources
    for source in sources:
        assert not re.search(r"boundscheck\s*[=(]\s*False", source.read_text(encoding="utf-8")), source
