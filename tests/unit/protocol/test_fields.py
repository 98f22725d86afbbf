from inktable.protocol.fields import one_line
from tests.support.game import refused


def test_text_is_trimmed_but_padding_cannot_carry_a_huge_command_into_the_log():
    assert one_line("text", f"  {'x' * 80}\n", 80) == "x" * 80
    with refused("INVALID_FIELD"):
        one_line("text", "kite" + " " * 1_000, 80)
