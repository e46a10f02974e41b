"""Those that need PyTorch run with `make test-transformer`."""

import importlib.util
import json
import shutil
import sys
from pathlib import Path

import pytest

from support import pins
from support.writing import labelled, save
from tbench.classifiers.transformer import DEFAULT_REVISION, Transformer
from tbench.plugins import registry
from tbench.plugins.fingerprints import identify

needs_pytorch = pytest.mark.skipif(
    not importlib.util.find_spec("transformers"), reason="it needs PyTorch: make test-transformer"
)
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "sea", "ship", "oven", "cake", "the"]


@pytest.fixture
def tiny():
    """A folder with an untrained encoder, small enough to fine-tune in a moment."""
    import transformers

    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.set_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(WORDS), **sizes)).save_pretrained("tiny")
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    transformers.BertTokenizer(vocabulary, model_max_length=512).save_pretrained("tiny")

    def fitted(**parameters):
        settings = {"learning_rate": 0.01, "window": 10, "batch_size": 4, "epochs": 10} | parameters
        return Transformer("tiny", **settings).fit(["the sea ship " * 8, "the oven cake " * 8] * 2, ["sea", "food"] * 2)

    return fitted


def test_without_its_extra_it_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "tbench.classifiers.shared.fine_tuning", raising=False)
    with pytest.raises(ImportError, match=r'pip install "\.\[transformer\]"'):
        Transformer().fit(*labelled()[:2])


def test_the_revision_is_in_the_key_and_the_description(monkeypatch):
    def at(commit):
        monkeypatch.setattr("tbench.classifiers.shared.pretrained.model_file", lambda *_: Path(commit, "config.json"))
        return identify(registry.resolve("transformer:model=some/model"))

    assert at("aaa").code == at("aaa").code != at("bbb").code
    assert at("bbb").info.parameters["revision"] == "'bbb'"
    assert DEFAULT_REVISION in identify(registry.resolve("transformer")).info.parameters["revision"]


def test_a_folders_contents_are_in_the_key_and_it_has_no_revision(cli):
    name = "transformer:model=mine"
    assert len({save("mine/weights", each) and identify(registry.resolve(name)).code for each in "112"}) == 2
    cli(f"show {name},revision=main").refuses("mine is a folder")


@needs_pytorch
def test_it_learns_and_reads_to_the_end_of_a_long_text(tiny):
    opening = "the " * 16
    texts = [opening + "the sea ship " * 20, opening + "the oven cake " * 20, ""]
    assert tiny().predict(texts)[:2] == ["sea", "food"]


@needs_pytorch
def test_windows_hold_every_token_once(tiny):
    windows = tiny().encoder_.windows(["sea " * 17, "cake"])
    assert [(case, len(tokens)) for case, tokens in windows] == [(0, 8), (0, 8), (0, 7), (1, 3)]
    assert windows[-1].tokens == [WORDS.index(word) for word in ("[CLS]", "cake", "[SEP]")]
    with pytest.raises(ValueError, match="at most 512"):
        tiny(window=513)


@needs_pytorch
def test_a_folder_with_no_tokenizer_is_refused(tiny):
    for path in Path("tiny").iterdir():
        if path.name not in ("config.json", "model.safetensors"):
            path.unlink()
    with pytest.raises(ValueError, match="tiny has no tokenizer"):
        tiny()


@needs_pytorch
@pytest.mark.parametrize(
    "change",
    [
        {"num_hidden_layers": 3},
        {"num_hidden_layers": 1},
        {"intermediate_size": 8},
        {"model_type": "distilbert", "dim": 16, "hidden_dim": 16, "n_heads": 2, "n_layers": 1},
    ],
    ids=["missing", "left over", "shape", "architecture"],
)
def test_weights_that_do_not_match_the_architecture_are_refused(tiny, change):
    config = Path("tiny/config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(ValueError, match="weights of tiny don't match"):
        tiny()


@needs_pytorch
def test_a_model_with_no_pooler_and_another_kind_of_head_is_taken(tiny):
    import transformers

    transformers.BertForMaskedLM.from_pretrained("tiny").save_pretrained("tiny")
    assert tiny().predict(["sea ship", "oven cake"]) == ["sea", "food"]


@needs_pytorch
@pytest.mark.parametrize("old_classes", [2, 3])
def test_the_head_of_a_fine_tuned_model_plays_no_part(tiny, old_classes):
    import transformers

    model, scores = transformers.BertForSequenceClassification.from_pretrained("tiny", num_labels=old_classes), []
    for value in (-5, 5):
        model.classifier.weight.data[0] = model.classifier.bias.data[0] = value
        model.save_pretrained("tiny")
        scores.append(tiny(epochs=1).decision_function(["sea", "cake"]).tolist())
    assert scores[0] == scores[1]


@needs_pytorch
def test_it_gives_its_pinned_outputs():
    pins.check("transformer")


@needs_pytorch
def test_it_follows_its_seed(tiny):
    first, again, other = (tiny(random_state=seed).decision_function(["sea"]).tolist() for seed in (1, 1, 2))
    assert first == again != other


@needs_pytorch
def test_it_passes_its_check_from_a_folder_with_a_blank_in_its_name(cli, tiny):
    shutil.move("tiny", "my model")
    outcome = cli("check", "transformer:model=my model,epochs=1")
    assert outcome.status == 0, outcome.out


@needs_pytorch
def test_it_runs_by_name_beside_the_embeddings(cli, monkeypatch):
    monkeypatch.delenv("TBENCH_OFFLINE")
    things = {"animal": "dog cat horse cow sheep goat", "country": "France Spain Italy Peru Japan Kenya"}
    for label, names in things.items():
        for number, name in enumerate(names.split()):
            save(f"things/{'train' if number < 4 else 'test'}/{label}/{name}.txt", name)
    small = "transformer:model=sentence-transformers/all-MiniLM-L6-v2,learning_rate=2e-4"
    rows = cli("run -p things --whole-works --format json -c embeddings", small).json
    assert [row["accuracy"] for row in rows] == [1, 1]
    pins.check("embeddings")
