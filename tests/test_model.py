"""The values that results store. A field may be added at the end, but none may be renamed or moved."""

import sys

import msgspec
import pytest

from tbench import model

STORED = {
    "Trial": "problem setting classifier seed",
    "ProblemId": "name built_in path reading",
    "ClassifierId": "name origin path alias parameters tuning",
    "Setting": "protocol folds case_size keep_case whole_works join duplicates train_works dev",
    "ReadOptions": "encoding texts columns no_header skip_class",
    "ProblemInfo": "name variant suite title kind fidelity original texts notes licences citation suite_title family "
    "metric published cautions",
    "PublishedFigure": "system metric score source same_protocol difference",
    "ClassifierInfo": "name description parameters dummy citation version",
}


def stored_names(value):
    return [field.encode_name for field in msgspec.structs.fields(value)]


@pytest.mark.parametrize("name", STORED)
def test_stored_fields_keep_their_spelling_and_order(name):
    expected = STORED[name].split()
    assert stored_names(getattr(model, name))[: len(expected)] == expected


def test_pretext_has_just_the_fields_that_the_fingerprint_spells_out():
    """A new field must enter the fingerprint too, wherever it differs from its default."""
    assert stored_names(model.Pretext) == ["case_size", "keep_case", "wrap", "join", "whole_works", "normalise"]


def test_a_work_pays_for_meta_only_if_it_has_any():
    plain = model.Work("name", "label", None, "text")
    dated = plain.with_meta({"year": "1787"}).with_meta({"genre": "essay"})
    assert (plain.meta, dated.meta) == ({}, {"year": "1787", "genre": "essay"})
    assert sys.getsizeof(plain.with_meta({})) < sys.getsizeof(dated)
    assert len({plain, dated, dated.with_meta({"year": "1788"})}) == 3
