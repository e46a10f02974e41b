"""Most of these use a model made here, which gives each word a fixed vector."""

import json
import os
import pickle
import random
import sys
from pathlib import Path

import numpy as np
import pytest

import tbench
from support import pins
from support.writing import labelled, save
from tbench.classifiers.embeddings import Embeddings
from tbench.classifiers.ensemble import Ensemble
from tbench.classifiers.ensemble_embeddings import EnsembleEmbeddings
from tbench.plugins import registry
from tbench.plugins.fingerprints import identify

needs_model = pytest.mark.skipif(
    not os.environ.get("TBENCH_TEST_MODEL"), reason="set TBENCH_TEST_MODEL=1 to download the model"
)
VECTORS = {"[UNK]": [0, 0], "<s>": [1, 0], "</s>": [0, 1], "sea": [8, 2], "cake": [-1, 5]}


def save_model(vectors=VECTORS, pooling=None, modules=(), **settings):
    """Write the folder `model` as sentence-transformers would."""
    pytest.importorskip("onnxruntime", reason="it needs the extra embeddings")
    pytest.importorskip("onnx", reason="it needs the extra test")
    from onnx import TensorProto, helper, numpy_helper

    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "lookup",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [None, None])],
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.array(list(vectors.values()), np.float32), "table")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    Path("model/onnx").mkdir(parents=True, exist_ok=True)
    Path("model/onnx/model.onnx").write_bytes(model.SerializeToString())
    numbers = {word: number for number, word in enumerate(vectors)}
    wordpiece = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    files = {
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["<s>", 1], "sep": ["</s>", 2]},
            "model": {"type": "WordPiece", "vocab": numbers, **wordpiece},
        },
        "modules.json": [
            {"path": f"{place}_{name}" if place else "", "type": f"sentence_transformers.models.{name}"}
            for place, name in enumerate(["Transformer", "Pooling", *modules])
        ],
        "1_Pooling/config.json": pooling or {"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True},
        "sentence_bert_config.json": {"max_seq_length": 8} | settings,
    }
    for name, contents in files.items():
        save(f"model/{name}", json.dumps(contents))


def fitted(model="model"):
    return Embeddings(model=model).fit(["sea", "cake"], ["wet", "sweet"])


def vector(text):
    return fitted().encoder_.encode([text])[0].tolist()


@pytest.fixture
def computed(monkeypatch):
    """Every window that the model is given."""
    onnxruntime = pytest.importorskip("onnxruntime", reason="it needs the extra embeddings")
    windows, run = [], onnxruntime.InferenceSession.run

    def noting(session, outputs, inputs):
        windows.extend(inputs["input_ids"].tolist())
        return run(session, outputs, inputs)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", noting)
    return windows


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({"pooling_mode_mean_tokens": True}, [2, 2]),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, [1, 0]),
        ({"pooling_mode_max_tokens": True}, [8, 5]),
        ({"pooling_mode_lasttoken": True}, [0, 1]),
        ({"pooling_mode_mean_sqrt_len_tokens": True}, [4, 4]),
        ({"pooling_mode_weightedmean_tokens": True}, [1.4, 2.3]),
        ({"pooling_mode": "cls"}, [1, 0]),
        ({"pooling_mode": ["max", "mean"]}, [8, 5, 2, 2]),
    ],
)
def test_tokens_are_pooled_as_the_model_says(pooling, expected):
    save_model(pooling=pooling)
    assert vector("sea cake") == pytest.approx(expected)


def test_case_and_length_are_normalised_only_if_the_model_says_so():
    save_model()
    assert vector("SEA CAKE") == [0.25, 0.25]
    save_model(modules=["Normalize"], do_lower_case=True)
    assert vector("SEA") == pytest.approx(np.array([3, 1]) / 10**0.5)


@pytest.mark.parametrize("in_tokenizer", [False, True])
def test_a_long_text_is_read_to_its_end_in_the_models_windows(computed, in_tokenizer):
    save_model(max_seq_length=None if in_tokenizer else 5)
    save("model/tokenizer_config.json", json.dumps({"model_max_length": 5 if in_tokenizer else 512}))
    assert vector("sea sea sea cake cake") == pytest.approx([24 / 9, 18 / 9])
    assert computed[2:] == [[1, 4, 4, 2], [1, 3, 3, 3, 2]]


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("onnx/model.onnx", None, "model has no ONNX weights"),
        ("onnx/model.onnx", "version https://git-lfs", "ONNX weights of model can't be loaded"),
        ("tokenizer.json", None, "model has no tokenizer.json"),
        ("modules.json", None, "how its token vectors are pooled"),
        ("1_Pooling/config.json", None, "how its token vectors are pooled"),
        ("1_Pooling/config.json", "{", "1_Pooling/config.json of model is not valid JSON"),
        ("1_Pooling/config.json", '{"pooling_mode": "median"}', "the pooling 'median'"),
        ("sentence_bert_config.json", None, "how many tokens it reads"),
        ("config_sentence_transformers.json", '{"prompts": {"q": "Q: "}, "default_prompt_name": "q"}', "prompt"),
    ],
)
def test_a_model_that_cannot_be_followed_is_refused(name, contents, cause):
    save_model()
    if contents:
        save(f"model/{name}", contents)
    else:
        Path("model", name).unlink()
    with pytest.raises(ValueError, match=cause):
        fitted()


def test_a_further_layer_is_refused_and_not_skipped():
    save_model(modules=["Dense"])
    with pytest.raises(ValueError, match="a Dense module"):
        fitted()


def test_changed_weights_give_a_new_key_and_new_vectors():
    found = []
    for sea in ([8, 2], [2, 8]):
        save_model(VECTORS | {"sea": sea})
        found.append((identify(registry.resolve("embeddings:model=model")).code, vector("sea")))
    assert found[0][0] != found[1][0] and [each for _, each in found] == [[3, 1], [1, 3]]


def test_each_text_is_computed_once_for_every_fold_and_both_built_ins(computed):
    save_model()
    rows = [f"{'sea ' * sea}{'cake ' * cake},{sea > cake}" for sea in range(1, 4) for cake in range(4)]
    save("rows.csv", "\n".join(["text,label", *rows]))
    for name in ("embeddings", "ensemble-embeddings"):
        [row] = tbench.run(f"{name}:model=model", "rows.csv", folds=3, results=None)
        assert row["cases"] == len(computed) == len(rows)
    assert not any(b"sea cake" in path.read_bytes() for path in Path(os.environ["TBENCH_CACHE"]).glob("vectors/*"))


def test_the_ensemble_gains_from_words_that_only_the_model_knows():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefgh", k=7)) for _ in range(300)]
    labels = ["wet", "sweet", "other"] * 100
    meanings = {"wet": [3, 0], "sweet": [0, 3], "other": [-3, -3]}
    save_model(VECTORS | {word: meanings[label] for word, label in zip(words, labels, strict=True)})
    plain, with_model = (
        each.fit(words[:150], labels[:150]) for each in (Ensemble(), EnsembleEmbeddings(model="model"))
    )
    assert plain.score(words[150:], labels[150:]) < 0.5 and with_model.score(words[150:], labels[150:]) == 1
    # The real model is no help on the texts of the pins, so the scores with its member are pinned here.
    assert with_model.decision_function(words[-1:])[0].tolist() == pytest.approx([8.646, -4.333, -4.313], abs=0.01)
    assert with_model.version == 1


def test_the_ensemble_ignores_vectors_that_fit_only_the_training_texts():
    texts, labels, works = labelled(works=range(6), words=30)
    new_texts = labelled(works=range(6, 16), words=30)[0]
    rng = np.random.default_rng(0)
    words = sorted(set(" ".join(texts + new_texts).split()))
    save_model({word: rng.normal(size=100) for word in [*VECTORS, *words]}, {"pooling_mode": "weightedmean"})
    plain, with_model = (each.fit(texts, labels, works) for each in (Ensemble(), EnsembleEmbeddings(model="model")))
    assert with_model.decision_function(new_texts).tolist() == plain.decision_function(new_texts).tolist()


def test_a_model_that_knows_no_word_changes_none_of_the_ensembles_scores():
    save_model(max_seq_length=512, pooling={"pooling_mode": "cls"})
    texts = labelled(works=[9])[0]
    plain, with_model = (each.fit(*labelled()) for each in (Ensemble(), EnsembleEmbeddings(model="model")))
    assert with_model.decision_function(texts) == pytest.approx(plain.decision_function(texts))


def test_the_ensemble_passes_its_check(cli):
    save_model()
    outcome = cli("check ensemble-embeddings:model=model")
    assert outcome.status == 0, outcome.out


def test_a_damaged_cache_is_named_and_changes_no_score():
    save_model()
    before = fitted().decision_function(["sea sea cake"]).tolist()
    [path] = Path(os.environ["TBENCH_CACHE"]).glob("vectors/*")
    path.write_text("damaged " * 100)
    with pytest.warns(match=path.name):
        assert fitted().decision_function(["sea sea cake"]).tolist() == before


def test_a_fitted_classifier_can_be_pickled():
    save_model()
    assert pickle.loads(pickle.dumps(fitted())).predict(["cake cake", "sea sea"]) == ["sweet", "wet"]


@pytest.mark.parametrize("name", ["embeddings", "ensemble-embeddings"])
def test_without_its_extra_it_prints_the_install_command(cli, essays, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "tbench.classifiers.shared.sentence_encoder", raising=False)
    cli(f"run -c {name} -p essays").refuses('pip install ".[embeddings]"', status=1)


@needs_model
@pytest.mark.parametrize("name", ["embeddings", "ensemble-embeddings"])
def test_it_gives_its_pinned_outputs(name, monkeypatch):
    monkeypatch.delenv("TBENCH_OFFLINE")
    pins.check(name)


@needs_model
def test_the_default_model_passes_its_check_and_reads_past_its_window(cli, monkeypatch):
    monkeypatch.delenv("TBENCH_OFFLINE")
    assert cli("check embeddings").status == 0
    opening = " ".join(labelled()[0][:2])
    texts = ["The ship sailed out of the harbour.", "Bake the cake with sugar and eggs."]
    texts += [opening + ending * 80 for ending in (" A boat at sea.", " Flour in the oven.")]
    ship, cake, at_sea, in_kitchen = fitted(Embeddings.model).encoder_.encode(texts)
    assert at_sea @ ship > in_kitchen @ ship and in_kitchen @ cake > at_sea @ cake


@pytest.mark.parametrize("name", ["embeddings", "ensemble-embeddings", "transformer"])
def test_it_is_marked_as_pretrained(name):
    assert identify(registry.resolve(name)).info.pretrained
