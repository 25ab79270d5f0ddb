"""Every message has exactly one translation in each language, with the same fields and code."""

import ast
import re
from collections import Counter
from string import Formatter

import pytest

from tensor_tutor.tutor.i18n import (
    CATALOGUES,
    SOURCE_LANGUAGE,
    _,
    languages,
    ngettext,
    using_language,
)
from tests.support.messages import entries, marked_arguments, marked_calls, marked_messages

each_language = pytest.mark.parametrize(
    "language", sorted({*languages(), "zh"} - {SOURCE_LANGUAGE})
)


def files_of(language):
    return sorted((CATALOGUES / language).glob("*.po"))


def entries_of(language):
    return [entry for path in files_of(language) for entry in entries(path)]


def forms(text):
    return (text,) if isinstance(text, str) else text


def fixed_parts(text):
    """What a translation keeps exactly: its fields, with their formats, and its code."""
    fields = {parts[1:] for parts in Formatter().parse(text) if parts[1] is not None}
    return fields, set(re.findall("`[^`]*`", text)), text.count("`") % 2


@each_language
def test_no_translation_is_missing(language):
    done = {e.id for e in entries_of(language) if all(forms(e.string)) and not e.fuzzy}
    missing = [f"{files[0]}: {id!r}" for id, files in marked_messages().items() if id not in done]
    assert not missing, "\n".join(missing)


@each_language
def test_no_translation_is_stale(language):
    used = marked_messages()
    stale = [repr(entry.id) for entry in entries_of(language) if entry.id not in used]
    assert not stale, "\n".join(stale)


@each_language
def test_no_translation_is_doubled(language):
    counts = Counter(forms(entry.id)[0] for entry in entries_of(language))
    assert [id for id, count in counts.items() if count > 1] == []
    # Babel merges repeats within one file as it reads. The header is a `msgid` too.
    for path in files_of(language):
        written = re.findall("^msgid ", path.read_text(encoding="utf-8"), re.MULTILINE)
        assert len(written) == len(entries(path)) + 1, f"{path.name} repeats a message"


@each_language
def test_translations_keep_the_fields_and_the_code(language):
    changed = [
        (entry.id, text)
        for entry in entries_of(language)
        for text in forms(entry.string)
        if fixed_parts(text) != fixed_parts(forms(entry.id)[-1])
    ]
    assert changed == []


@pytest.mark.parametrize(
    "spoiled",
    [
        "`x` 有 {n:,} 个",
        "`x` 有 {count} 个",
        "`y` 有 {count:,} 个",
        "`x` 有 {count:,} 个`",
        "`x` 有",
    ],
)
def test_a_changed_field_or_backtick_is_noticed(spoiled):
    assert fixed_parts("{count:,} 个在 `x` 中") == fixed_parts("`x` has {count:,}")
    assert fixed_parts(spoiled) != fixed_parts("`x` has {count:,}")


def test_chinese_is_what_the_product_looks_up():
    with using_language("zh"):
        for entry in entries_of("zh"):
            if entry.pluralizable:
                assert {ngettext(*entry.id, count) for count in (0, 1, 2)} == set(entry.string)
            else:
                assert _(entry.id) == entry.string


def test_messages_are_found_in_f_strings_too():
    found = marked_arguments("""f"<b>{_('a')}</b>"; N_("b" "c"); ngettext("d", "e", n)""")
    assert [[part.value for part in parts] for parts in found] == [["a"], ["bc"], ["d", "e"]]


def test_no_message_is_built_before_it_is_translated():
    built = [
        f"{file}:{argument.lineno}"
        for file, arguments in marked_calls()
        for argument in arguments
        if isinstance(argument, ast.JoinedStr | ast.BinOp | ast.IfExp)
    ]
    assert built == []
