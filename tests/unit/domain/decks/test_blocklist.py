import pytest

from inktable.domain.decks.blocklist import Blocklist

BLOCKLIST = Blocklist(["ass", "hell", "Pão Duro", "scheiße", "a$$", "🖕", "fin", "バカ", "바보", "son of a gun", "of"])


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("ass", "***"),
        ("You ASS!", "You ***!"),
        ("(ass), ass's kick_ass", "(***), ***'s kick_***"),
        ("ÀSS ａｓｓ 𝐚𝐬𝐬 ⓐⓢⓢ", "*** *** *** ***"),
        ("a\u0301ss\u0301 ok", "***** ok"),
        ("a\u200bs\u00ads a\U000e0020s\u3164s", "***** *****"),
        ("a.s.s. h-e-l-l", "*****. *******"),
        ("pao duro, PÃO-DURO, paoduro, pão 🍞 duro", "********, ********, *******, **********"),
        ("Straße SCHEISSE, Scheiße, ﬁn ß", "Straße ********, *******, ** ß"),
        ("½ æ ass æ", "½ æ *** æ"),
        ("a a$$ b🖕c", "a *** b*c"),
        ("ﾊﾞｶ ハ\u3099カ \u1107\u1161\u1107\u1169", "*** *** ****"),
        ("son of a gun; son of a", "************; son ** a"),
    ],
)
def test_a_match_is_masked_and_the_rest_is_untouched(text, masked):
    assert (BLOCKLIST.mask(text), BLOCKLIST.matches(text)) == (masked, True)


@pytest.mark.parametrize(
    "text",
    ["", "class", "assist", "cl\u200bass", "cla\u0301ss", "he'll", "he’ll", "as s", "pão", "a $5", "ハカ", "***"],
)
def test_only_whole_words_match(text):
    assert (BLOCKLIST.mask(text), BLOCKLIST.matches(text)) == (text, False)


def test_an_empty_list_is_falsy_and_masks_nothing():
    empty = Blocklist(["", "..."])
    assert (bool(empty), empty.mask("ass ..."), bool(BLOCKLIST)) == (False, "ass ...", True)
