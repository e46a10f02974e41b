from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbench.classifiers.shared import ngrams
from tbench.classifiers.shared.words import split_words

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
