import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tbench.classifiers.ppm import Ppm


def slow_ppm(known, asked, alphabet, order, discount):
    lengths = range(1, order + 2)
    counts = Counter(text[at : at + n] for text in known for n in lengths for at in range(len(text) - n + 1))
    total = 0
    for at, character in enumerate(asked):
        probability = 1 / (len(alphabet) + 1)
        for context in (asked[at - n : at] for n in range(min(at, order) + 1)):
            if followers := [times for ngram, times in counts.items() if ngram[:-1] == context]:
                direct = max(counts[context + character] - discount, 0)
                probability = (direct + discount * len(followers) * probability) / sum(followers)
        total += math.log(probability)
    return total


@settings(max_examples=40)
@given(st.lists(st.text("abc語", max_size=12), min_size=4, max_size=4), st.integers(0, 4), st.sampled_from([0.5, 1]))
def test_ppm_equals_a_slow_version(texts, order, discount):
    labels, ppm = ["x", "y", "x", "y"], Ppm(order, discount)
    by_subtraction = ppm.leave_one_out(texts, labels, list("1234"))
    for held_out, asked in enumerate(texts):
        known, owners = (column[:held_out] + column[held_out + 1 :] for column in (texts, labels))
        by_class = [[text for text, owner in zip(known, owners, strict=True) if owner == label] for label in "xy"]
        expected = [slow_ppm(own, asked, set("".join(known)), order, discount) for own in by_class]
        assert by_subtraction[held_out] == pytest.approx(expected)
    assert ppm.fit(known, owners).decision_function(["", asked]) == pytest.approx(np.array([[0, 0], expected]))
