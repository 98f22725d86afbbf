import re
from pathlib import Path

from inktable.v1.error_pb2 import Reason

ROOT = Path(__file__).parents[3]


def test_the_protos_list_exactly_the_reasons_that_the_code_gives():
    source = "".join(file.read_text() for folder in ("libs", "services") for file in (ROOT / folder).rglob("*.py"))
    given = set(re.findall(r'(?:Refusal|sanction_refusal)\(\s*"([A-Z_]+)"', source))
    assert given == {name.removeprefix("REASON_") for name in Reason.keys()[1:]}
