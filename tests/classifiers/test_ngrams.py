import sys
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbench.classifiers.shared import ngrams
from tbench.classifiers.shared.words import split_tokens, split_words

TEXTS = st.lists(st.text("ab \0é語\U0010ffff", max_size=15), min_size=1, max_size=4)


def slow_counts(text, shortest, longest):
    return Counter(text[at : at + n] for n in range(shortest, longest + 1) for at in range(len(text) - n + 1))


@given(TEXTS, TEXTS, st.integers(1, 3), st.integers(3, 7), st.sampled_from([0, 1 << 24]))
def test_counts_are_exact_for_any_text(known, new, shortest, longest, table_limit):
    slow = [slow_counts(text, shortest, longest) for text in known + new]
    columns = sorted({ngram for counts in slow[: len(known)] for ngram in counts}, key=lambda each: (len(each), each))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ngrams, "_MAX_TABLE_SIZE", table_limit)
        counter = ngrams.NgramCounter(shortest, longest)
        fast = counter.fit_transform(ngrams.encode_characters(known)), counter.transform(ngrams.encode_characters(new))
    assert [row for part in fast for row in part.toarray().tolist()] == [[row[c] for c in columns] for row in slow]


def test_words_in_any_script():
    assert split_words("it's λόγος, 语言 किताब") == ["it", "s", "λόγος", "语", "言", "किताब"]


def test_no_combining_mark_splits_a_word_or_leaves_its_letter():
    marks = [c for c in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(c).startswith("M")]
    words = [word for mark in marks for word in (f"a{mark}b", f"語{mark}")]
    assert len(marks) > 2000 and split_words(" ".join(words)) == split_tokens(" ".join(words)) == words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("བོད་སྐད།", ["བོད", "སྐད"]),
        ("שָׁלוֹם עֲלֵיכֶם", ["שָׁלוֹם", "עֲלֵיכֶם"]),
        ("می\u200cخواهم", ["می\u200cخواهم"]),
        ("ที่นี่", ["ที่", "นี่"]),
        ("so ❤\ufe0fgood \u0301", ["so", "good"]),
    ],
    ids=["Tibetan", "Hebrew", "Persian", "Thai", "marks on no letter"],
)
def test_marks_belong_to_the_letter_before_them(text, words):
    assert split_words(text) == words
