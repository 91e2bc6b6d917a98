import json
import platform
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from helpers import ROOT, start, table, write
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from tiny_models import FIXTURES, save_tiny_model
from tokenizers import Tokenizer, normalizers
from torch.nn.functional import scaled_dot_product_attention
from transformers import AutoModel, AutoTokenizer

import scd_bench
from scd_bench.api import InputError, UnavailableError, Usage
from scd_bench.modeling import HuggingFace, XlLexeme, hardware, linear
from scd_bench.modeling.attention import Attention
from scd_bench.modeling.int8 import Int8Linear
from scd_bench.testing import assert_conforms

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="int8 needs an x86 processor")
TEXT = "The bank refused him a loan near the river bank"
USAGES = [
    Usage("bank", 1, TEXT, 4, 8),
    Usage("bank", 1, TEXT, 43, 47),
    Usage("zq", 2, "a zqzq", 2, 6),
]


def by_transformers(folder, usage, layers):
    inputs = AutoTokenizer.from_pretrained(folder)(usage.text, return_offsets_mapping=True)
    target = [usage.start <= a and a < b <= usage.end for a, b in inputs["offset_mapping"]]
    model = AutoModel.from_pretrained(folder)
    states = model(torch.tensor([inputs["input_ids"]]), output_hidden_states=True).hidden_states
    return np.mean([states[layer][0, target].mean(0).detach().numpy() for layer in layers], axis=0)


@pytest.mark.parametrize("architecture", ["xlm-roberta", "bert", "electra"])
@pytest.mark.parametrize(("layer", "layers"), [("-1", [3]), ("0+2", [0, 2]), ("1-3", [1, 2, 3])])
def test_vectors_are_those_of_transformers(tmp_path, architecture, layer, layers):
    folder = save_tiny_model(tmp_path / "model", architecture)
    ours = HuggingFace(model=str(folder), layer=layer, precision="float32").encode(USAGES)
    expected = [by_transformers(folder, usage, layers) for usage in USAGES]
    np.testing.assert_allclose(ours, expected, atol=1e-5)


def renamed(folder):
    weights = load_file(path := folder / "model.safetensors")
    old = {"LayerNorm.weight": "LayerNorm.gamma", "LayerNorm.bias": "LayerNorm.beta"}
    for new, name in old.items():
        weights = {key.replace(new, name): tensor for key, tensor in weights.items()}
    save_file(weights, path, {"format": "pt"})


def pickled(folder):
    torch.save(load_file(path := folder / "model.safetensors"), folder / "pytorch_model.bin")
    path.unlink()


def sharded(folder):
    AutoModel.from_pretrained(folder).half().save_pretrained(folder, max_shard_size="30KB")
    (folder / "model.safetensors").unlink(missing_ok=True)
    assert len(list(folder.glob("*.safetensors"))) > 1


@pytest.mark.parametrize("resave", [renamed, pickled, sharded])
def test_checkpoints_as_they_are_published(tmp_path, resave):
    folder = save_tiny_model(tmp_path / "model", "bert", masked=True)
    expected = [by_transformers(folder, usage, [3]) for usage in USAGES]
    resave(folder)
    ours = HuggingFace(model=str(folder), precision="float32", allow_pickle=True).encode(USAGES)
    np.testing.assert_allclose(ours, expected, atol=5e-3 if resave is sharded else 1e-5)


def test_missing_and_damaged_weights_are_named(tmp_path):
    folder = save_tiny_model(tmp_path / "model", "bert")
    weights = load_file(path := folder / "model.safetensors")
    del weights["encoder.layer.1.output.dense.bias"]
    save_file(weights, path)
    with pytest.raises(InputError, match=r"lacks .* encoder.layer.1.output.dense.bias"):
        HuggingFace(model=str(folder)).encode(USAGES)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"model.safetensors is damaged"):
        HuggingFace(model=str(folder)).encode(USAGES)


def test_a_known_model_encodes_without_importing_transformers(cli, tiny_model):
    line = f"run --encoder hf:model={tiny_model} --dataset sample --max-usages"
    cli(f"{line} 1")
    write("trap/transformers.py", "raise SystemExit('transformers was imported')")
    running = start(f"{line} 2", PYTHONPATH="trap")
    assert "Encoding" in running.communicate()[1] and running.returncode == 0


def test_an_absent_device_is_named(cli, tiny_model, monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    line = f"run --encoder hf:model={tiny_model},device=mps --dataset sample --format json"
    assert "finds no such device" in cli(line, code=1).json[0]["reason"]


@pytest.mark.parametrize("precision", ["bfloat16", pytest.param("int8", marks=on_x86)])
def test_reduced_precision_stays_close_and_conforms(tiny_model, precision):
    exact, reduced = (
        HuggingFace(model=str(tiny_model), precision=p, device="cpu")
        for p in ("float32", precision)
    )
    np.testing.assert_allclose(reduced.encode(USAGES), exact.encode(USAGES), atol=0.05)
    assert exact.resolve() != reduced.resolve()
    assert_conforms(reduced)


@on_x86
def test_8_bit_products_are_not_spoilt_by_a_few_large_dimensions():
    draw = torch.Generator().manual_seed(0)
    weight, bias = torch.randn(96, 64, generator=draw), torch.randn(96, generator=draw)
    typical, rows = torch.randn(2, 200, 64, generator=draw)
    weight[:, 5] /= 100
    for each in (typical, rows):
        each[:, 5], each[:, 9] = 100 * each[:, 5], 300 + each[:, 9]
    product, exact = Int8Linear(weight, bias), torch.addmm(bias, rows, weight.T)
    product(typical)
    assert (product(rows) - exact).norm() < 0.03 * (exact - exact.mean(0)).norm()
    torch.testing.assert_close(product(rows[:3]), product(rows)[:3])


def test_int8_is_refused_where_it_cannot_be_used(tmp_path):
    folder = save_tiny_model(tmp_path / "model", "electra")
    with pytest.raises(UnavailableError, match="int8 needs a BERT or RoBERTa"):
        HuggingFace(model=str(folder), precision="int8").encode(USAGES)
    assert HuggingFace(model=str(folder)).for_many_words().precision == "auto"


@on_x86
@pytest.mark.parametrize(
    ("given", "has_bfloat16", "used"),
    [("auto", False, "int8"), ("auto", True, "bfloat16"), ("float32", False, "float32")],
)
def test_many_words_take_the_quickest_precision(tiny_model, given, has_bfloat16, used):
    encoder = HuggingFace(model=str(tiny_model), precision=given, device="cpu")
    with mock.patch.object(hardware, "_probe_bfloat16", return_value=has_bfloat16):
        assert encoder.for_many_words().chosen_precision == used


@pytest.fixture(scope="module")
def narrow(tiny_model):
    return HuggingFace(model=str(tiny_model), max_tokens=16, precision="float32")


@given(before=st.integers(0, 3000), after=st.integers(0, 3000))
def test_the_window_keeps_the_target_however_long_the_text(narrow, before, after):
    usage = Usage("bank", 1, "the " * before + "bank" + " the" * after, 4 * before, 4 * before + 4)
    (window,) = narrow.tokenize([usage])
    assert [narrow.tokenizer.id_to_token(n) for n in window.ids[window.start : window.end]] == [
        "bank"
    ]
    assert len(window.ids) == min(16, before + after + 3)


_PIECES = st.lists(
    st.sampled_from(["the ", "loan", "embankment ", ", ", "  ", "z" * 30]), max_size=40
)


@given(_PIECES, _PIECES)
def test_tokenising_only_the_nearest_words_gives_the_same_window(narrow, before, after):
    left = "".join(before)
    usage = Usage("bank", 1, f"{left}bank{''.join(after)}", len(left), len(left) + 4)
    with mock.patch("scd_bench.modeling.tokens._USUAL_CHARACTERS_A_TOKEN", 1000):
        whole = narrow.tokenize([usage])
    assert narrow.tokenize([usage]) == whole


@given(st.lists(st.integers(1, 70), min_size=1, max_size=5), st.booleans())
def test_attention_stays_within_each_window(lengths, fused):
    rows = torch.randn(sum(lengths), 3, 2, 4, generator=torch.Generator().manual_seed(0))
    alone = [scaled_dot_product_attention(*x.permute(1, 2, 0, 3)) for x in rows.split(lengths)]
    attention = Attention(lengths, 2, rows.dtype, rows.device)
    attention.fused, name = fused, "torch.nn.functional.scaled_dot_product_attention"
    with mock.patch(name, wraps=scaled_dot_product_attention) as kernel:
        together = attention(rows.flatten(1))
    assert [x.ndim for call in kernel.call_args_list for x in call.args] == [4] * 4 * fused
    np.testing.assert_allclose(together, torch.cat(alone, 1).transpose(0, 1).flatten(1), atol=1e-5)


def test_xl_lexeme_marks_the_target_and_pools_everything(tmp_path):
    folder = save_tiny_model(tmp_path / "marked", "xlm-roberta", markers=True)
    encoder = XlLexeme(model=str(folder), max_tokens=12, precision="float32")
    usage = Usage("bank", 1, "a bank" + " the" * 40, 2, 6)
    (window,) = encoder.tokenize([usage])
    tokens = " ".join(map(encoder.tokenizer.id_to_token, window.ids))
    assert tokens == "<s> a <t> bank </t> the the the </s>"
    states = AutoModel.from_pretrained(folder)(torch.tensor([window.ids])).last_hidden_state
    np.testing.assert_allclose(encoder.encode([usage]), states.mean(1).detach(), atol=1e-5)


def test_xl_lexeme_refuses_a_plain_model(tiny_model):
    with pytest.raises(InputError, match="lacks <t> and </t>"):
        XlLexeme(model=str(tiny_model)).encode(USAGES)


def test_other_weights_are_another_revision(tmp_path):
    folder = save_tiny_model(tmp_path / "model", "bert")
    before = HuggingFace(model=str(folder)).resolve()
    model = AutoModel.from_pretrained(folder)
    model.embeddings.LayerNorm.bias.data += 1
    model.save_pretrained(folder)
    assert HuggingFace(model=str(folder)).resolve()["revision"] != before["revision"]


def test_pickles_and_absent_layers_are_refused_before_any_work(cli, tmp_path, tiny_model):
    folder = save_tiny_model(tmp_path / "model", "bert")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    assert "pickled" in cli(f"run --dataset sample --encoder hf:model={folder}", code=2).err
    assert "layers 0 to 3" in cli(f"run --encoder hf:model={tiny_model},layer=4", code=2).err


def test_first_and_last_subwords(cli, tiny_model):
    line = f"run --method xl-lexeme-ft --encoder hf:model={tiny_model},subwords=last --format json"
    assert "averages the subwords" in cli(f"{line} --dataset sample", code=1).json[0]["reason"]
    usage = Usage("zq", 1, "a zqz the", 2, 5)
    first, last = (
        HuggingFace(model=str(tiny_model), precision="float32", subwords=which).encode([usage])[0]
        for which in ("first", "last")
    )
    for row, at in ((first, 2), (last, 4)):
        letter = usage._replace(start=at, end=at + 1)
        np.testing.assert_allclose(row, by_transformers(tiny_model, letter, [3]), atol=1e-5)


@pytest.fixture(scope="module")
def sentencepiece(tmp_path_factory):
    """A model whose normaliser, like XLM-R's, is a compiled table that deletes a control code."""
    folder = save_tiny_model(tmp_path_factory.mktemp("models") / "deleting", "bert")
    # In this double-array trie, the byte 0x10 leads to a leaf that points at the empty string.
    trie = np.zeros(1024, "<u4")
    trie[0], trie[256 ^ 0x10], trie[512] = 256 << 10, (512 ^ 272) << 10 | 1 << 8 | 0x10, 1 << 31
    tokenizer = Tokenizer.from_file(path := str(folder / "tokenizer.json"))
    table = trie.nbytes.to_bytes(4, "little") + trie.tobytes() + b"\0"
    tokenizer.normalizer = normalizers.Precompiled(table)
    tokenizer.save(path)
    encoder = HuggingFace(model=str(folder), max_tokens=8, precision="float32")
    assert encoder.tokenizer.normalizer.normalize_str("\x10a") == "a"
    return encoder


@given(st.integers(0, 400), st.sampled_from(["", "the "]), st.integers(0, 2))
def test_deleted_characters_do_not_move_the_target(sentencepiece, count, left, inside):
    before = "\x10" * count + left
    start = len(before) - (0 if left else min(inside, count))
    usage = Usage("bank", 1, f"{before}bank river", start, len(before) + 4)
    (window,) = sentencepiece.tokenize([usage])
    assert window.ids[window.start : window.end] == [sentencepiece.tokenizer.token_to_id("bank")]


def test_a_slow_tokenizer_is_named():
    folder = save_tiny_model(Path("slow"), "bert")
    (folder / "tokenizer.json").unlink()
    write(folder / "tokenizer_config.json", '{"tokenizer_class": "ByT5Tokenizer"}')
    with pytest.raises(InputError, match="slow has no fast tokenizer"):
        HuggingFace(model="slow").encode(USAGES)


def test_a_gpu_without_kernels_is_passed_over_or_named(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", mock.Mock(side_effect=RuntimeError("no kernel image\nmore")))
    assert hardware.device_for("auto") == "cpu"
    with pytest.raises(UnavailableError, match=r"cannot compute on it \(no kernel image\)"):
        hardware.device_for("cuda:0")
    monkeypatch.setattr(torch, "ones", mock.Mock())
    assert hardware.device_for("auto") == "cuda"


@pytest.mark.parametrize("capability", ["AVX2", "AVX512"])
def test_either_kind_of_product_gives_the_same_vectors(tiny_model, monkeypatch, capability):
    monkeypatch.setattr(linear, "get_cpu_capability", lambda: capability)
    found = HuggingFace(model=str(tiny_model), device="cpu", precision="float32").encode(USAGES)
    expected = [by_transformers(tiny_model, usage, [3]) for usage in USAGES]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_encoding_works_without_the_private_calls_of_torch(tiny_model, monkeypatch):
    monkeypatch.setattr(linear, "get_cpu_capability", lambda: "AVX512")
    monkeypatch.setattr(linear, "_onednn_supports", linear._onednn_supports.__wrapped__)
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    for name in ("get_capabilities", "_is_avx512_bf16_supported"):
        monkeypatch.delattr(torch.cpu, name, raising=False)
    expected = [by_transformers(tiny_model, usage, [3]) for usage in USAGES]
    for precision, tolerance in (("auto", 1e-5), ("bfloat16", 0.05)):
        encoder = HuggingFace(model=str(tiny_model), device="cpu", precision=precision)
        np.testing.assert_allclose(encoder.encode(USAGES), expected, atol=tolerance)


def test_xl_lexeme_follows_its_checkpoints_length_and_pooling():
    folder = shutil.copytree(next(FIXTURES.glob("hub/*/snapshots/*")), Path("marked"))
    usage = Usage("bank", 1, "the " * 60 + "bank" + " the" * 60, 240, 244)
    (window,) = XlLexeme(model="marked").tokenize([usage])
    assert len(window.ids) == 31 and XlLexeme(model="marked").resolve()["max_tokens"] == "32"
    model = AutoModel.from_pretrained(folder, dtype=torch.float32)
    first = model(torch.tensor([window.ids])).last_hidden_state[:, 0].detach()
    modules = json.loads((folder / "modules.json").read_bytes())
    write(folder / "modules.json", json.dumps([*modules, {"type": "models.Normalize"}]))
    for config in ('{"pooling_mode_cls_token": true}', '{"pooling_mode": "cls"}'):
        write(folder / "1_Pooling/config.json", config)
        rows = XlLexeme(model="marked", precision="float32").encode([usage])
        np.testing.assert_allclose(rows, first / first.norm(), atol=1e-5)
    write(folder / "1_Pooling/config.json", '{"pooling_mode_max_tokens": true}')
    with pytest.raises(InputError, match="ends in max_tokens"):
        XlLexeme(model="marked").resolve()


def test_sense_large_is_offered_where_xl_lexeme_cannot_be_had():
    with pytest.raises(UnavailableError) as raised:
        XlLexeme(model="./absent").resolve()
    assert raised.value.instead == "sense-large"


@pytest.mark.parametrize("architecture", ["bert", "electra"])
def test_a_sweep_over_layers_takes_one_pass_and_changes_no_score(cli, monkeypatch, architecture):
    plain = f"--encoder hf:model={save_tiny_model(Path('model'), architecture)},precision=float32"
    settings = ("1", "0", "2-3", "3,standardise", "3,subwords=sum", "2,subwords=last")
    specs = [f"{plain},layer={x}" for x in (*settings, "1,max_tokens=20")]
    line = "run --dataset sample --aggregator apd --max-usages 99 --format json"
    swept = cli(f"{line} {' '.join(specs)}")
    assert swept.err.count("Encoding ") == 2 and "and 5 more in the same pass" in swept.err
    monkeypatch.setenv("SCD_BENCH_CACHE", "another")
    for spec, cell in zip(specs, swept.json, strict=True):
        assert cell["scores"] == pytest.approx(cli(f"{line} {spec}").json[0]["scores"], abs=1e-5)


def test_a_subclass_that_encodes_in_its_own_way_is_not_swept(tiny_model):
    class Flat(HuggingFace):
        name = "flat"

        def encode(self, usages):
            return np.ones((len(usages), 2))

    encoders = [Flat(model=str(tiny_model), layer=layer) for layer in "12"]
    results = scd_bench.run(encoder=encoders, aggregator="apd", dataset="sample", progress=False)
    assert [max(result.scores.values()) for result in results] == pytest.approx([0, 0], abs=1e-9)


def test_the_librarys_example_of_an_encoder(cli):
    page = (ROOT / "docs/modeling.md").read_text("utf-8")
    write("mine.py", page.split("```python")[1].split("```")[0])
    spec = f"masked-target:model={next(FIXTURES.glob('hub/*/snapshots/*'))},precision=float32"
    rows = [("a", period, f"the {x} ran", "4:8") for period, x in ((1, "bank"), (2, "zqzq"))]
    write("u.tsv", table([("word", "period", "text", "span"), *rows]))
    line = f"run --plugin mine.py --encoder {spec} --aggregator apd --dataset u.tsv --format json"
    assert cli(line).json[0]["scores"]["a"] == pytest.approx(0, abs=1e-6)
