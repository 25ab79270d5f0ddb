"""The reference's rows: held against PyTorch, run in a worker, and found by a search."""

import json
import re

import pytest
import torch

from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.catalog.api_lessons import teaching_lessons
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.reference.entries import FACTS, entries, named, search
from tensor_tutor.tutor.reference.ports import support, table
from tensor_tutor.tutor.reference.writing import writings
from tests.support.oracle import Comparison, to_engine
from tests.support.reference_facts import facts_of, in_order, measure, run_example, use_member


def test_the_stored_facts_are_current():
    stored = json.loads(FACTS.read_text(encoding="utf-8"))["names"]
    fresh = {name: facts_of(name) for name in table()}
    assert stored == fresh, "Run python -m tests.support.reference_facts"


def test_pytorch_has_the_same_effect_on_memory_and_the_same_dtypes():
    ours, real = {}, {}
    for name, entry in entries().items():
        memory, dtypes, _refused = measure(name, torch)
        ours[name], real[name] = (entry.memory, " ".join(entry.dtypes)), (memory, in_order(dtypes))
    assert ours == real


def test_no_example_hides_a_view_that_pytorchs_schemas_declare():
    declared = set()
    for name in entries():
        if packet := getattr(torch.ops.aten, name, None):
            schemas = [getattr(packet, overload)._schema for overload in packet.overloads()]
            aliases = [result.alias_info for schema in schemas for result in schema.returns]
            if any(alias and not alias.is_write for alias in aliases):
                declared.add(name)
    assert len(declared) > 30
    assert {entries()[name].memory for name in declared} == {"view", "either", "unmeasured"}


@pytest.mark.parametrize(
    ("memory", "names"),
    [
        ("view", "view t T expand split unbind detach numpy diagonal values"),
        ("copy", "clone flip repeat roll gather diag narrow_copy sum"),
        ("either", "reshape flatten ravel contiguous to float cpu type_as resolve_neg sum_to_size"),
        ("in-place", "add_ t_ copy_ requires_grad_ module_load"),
        ("none", "stride item tolist grad backward"),
        ("unmeasured", "cuda pin_memory xpu record_stream"),
    ],
)
def test_well_known_answers(memory, names):
    assert {entries()[name].memory for name in names.split()} == {memory}


def test_an_alias_gives_what_its_base_gives():
    def printed(name):
        return run_example(name, torch, lambda *args, **kw: use_member(name, *args, **kw))[1]

    aliases = [w for w in writings().values() if w.name != w.base and not w.name.endswith("_")]
    assert len(aliases) > 20
    for alias in aliases:
        Comparison().check(to_engine(*printed(alias.name)), tuple(printed(alias.base)), alias.name)


def test_examples_run_in_a_worker_and_have_a_picture(runner):
    """All that need PyTorch or a GPU, and a share of the rest."""
    chosen = [e for n, e in enumerate(entries().values()) if e.engine != "built-in" or n % 12 == 0]
    for entry in chosen:
        if entry.name == "share_memory_" and runner.confined:
            continue
        backend = "torch" if entry.engine == "refused" else "engine"
        trace = runner.run(entry.writing.example, backend=backend)
        assert trace.error is None and trace.steps and trace.stdout, entry.name


def test_each_name_has_one_sentence_in_each_language():
    for writing in writings().values():
        assert re.fullmatch(r"[A-Z](?:[^.{]|\.\w)+\.", writing.sentence), writing.name
        with using_language("zh"):
            assert re.fullmatch(r"[^。]*[\u4e00-\u9fff][^。]*。", writing.sentence), writing.name
    assert writings()["arccos_"].sentence == (
        "The in-place form of `arccos`, which gives the inverse cosine of each element."
    )
    with using_language("zh"):
        assert writings()["clip"].sentence == "`clamp` 的别名：把每个元素限制在一个范围内。"
        assert support("nonzero", "ascend").limits == "输入不能含 NaN"


def test_the_ports_support_as_many_names_as_their_tables_say():
    counts = [sum(support(n, port).supported for n in table()) for port in ("ascend", "msadapter")]
    assert counts == [409, 59]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("torch.Tensor.view", "view"),
        (" x.view(2, 3) ", "view"),
        ("`.VIEW（）`", "view"),
        ("T", "T"),
        ("t", "t"),
        ("@", "matmul"),
        ("+=", "add_"),
        ("%", "remainder"),
    ],
)
def test_a_name_is_found_however_it_is_typed(typed, name):
    assert named(typed).name == search(typed, entries().values())[0].name == name


@pytest.mark.parametrize(
    "typed", ["torch.cat", "cat", "torch.cat([a, b])", "torch.zeros", "`torch.rand`", "F.linear"]
)
def test_a_function_that_is_no_method_opens_no_other_name(typed):
    assert search(typed, entries().values()) == []


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("sum", "cumsum"),
        ("x.resh", "reshape"),
        ("scatter", "diagonal_scatter"),
        ("zeros", "new_zeros"),
    ],
)
def test_a_search_finds_unfinished_and_related_names(typed, name):
    assert name in [entry.name for entry in search(typed, entries().values())]


def test_a_search_reads_the_sentences():
    assert [entry.name for entry in search("sliding WINDOWS", entries().values())] == ["unfold"]
    with using_language("zh"):
        assert [entry.name for entry in search("滑动窗口", entries().values())] == ["unfold"]


def test_a_name_leads_to_the_lesson_that_teaches_it():
    lessons = {name: lesson.id for name, lesson in teaching_lessons(load_course()).items()}
    wanted = {
        "view": "view-and-reshape",
        "stride": "memory-layout",
        "is_contiguous": "contiguity",
        "mean": "reductions",
        "masked_fill": "masks-and-indices",
        "clip_": "elementwise-maths",
        "backward": "autograd",
    }
    assert {name: lessons[name] for name in wanted} == wanted
    assert lessons.keys().isdisjoint({"values", "indices", "inner", "igamma"})
