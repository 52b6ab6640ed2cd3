import pytest

from harken.policies.readability import reading_grade, syllables, word_count
from harken.policies.sentences import sentences_of_text
from harken.policies.wording import fingerprint


@pytest.mark.parametrize(
    ("word", "count"),
    [("the", 1), ("share", 1), ("stored", 1), ("uses", 2), ("table", 2), ("collected", 3), ("information,", 4)],
)
def test_syllables(word, count):
    assert syllables(word) == count


def test_fragments_count_as_words_but_do_not_lower_the_grade():
    sentences = sentences_of_text("We collect personal information.\n- name\n- age")
    assert word_count(sentences) == 6
    assert reading_grade(sentences) == round(0.39 * 4 + 11.8 * 10 / 4 - 15.59, 1)
    assert reading_grade(sentences[1:]) is None


def test_the_fingerprint_follows_wording_and_not_layout():
    plain = fingerprint(sentences_of_text("We don't sell data. We keep logs."))
    assert plain == fingerprint(sentences_of_text("## Data\n\n1. We **don’t** sell data\n2. We keep logs"))
    assert plain != fingerprint(sentences_of_text("We sell data. We keep logs."))
