import re

import pytest

from tensor_tutor.hosts.app.rooms.follow import phone_view
from tensor_tutor.lessons.catalog import Aside, Prose, load_course
from tensor_tutor.lessons.talks import prose, wire
from tensor_tutor.lessons.talks.decks import DeckError, deck_of_file, deck_of_trace
from tensor_tutor.lessons.talks.pages import presenter_page
from tensor_tutor.lessons.talks.slides import Figure, Question, Text
from tensor_tutor.visual import markup
from tests.support.classroom import TALK, data_in


@pytest.fixture
def deck_of(run, tmp_path):
    def build(content, name="talk.md"):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return deck_of_file(file, run)

    return build


def test_a_talk_asks_before_it_shows(deck):
    kinds = " ".join(type(slide).__name__ for slide in deck.slides)
    assert kinds == "Opening Text Figure Question Figure Question Figure Question Figure Text"
    answers = [wire.answer_to(slide) for slide in deck.slides if isinstance(slide, Question)]
    assert (deck.title, answers) == ("Who shares memory?", ["x[0, 1], x[1, 1]", "A copy", "(2, 1)"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_talk_saved_on_windows_is_the_same_talk(deck, deck_of, encoding):
    saved = TALK.read_text(encoding="utf-8").replace("\n", " \r\n").encode(encoding)
    assert wire.deck_data(deck_of(saved, "TALK.MD"))["slides"] == wire.deck_data(deck)["slides"]


def test_cutting_a_lesson_into_slides_loses_no_word():
    def words(html):
        return re.sub(r"<thead>.*?</thead>|<[^>]+>", " ", html, flags=re.DOTALL).split()

    texts = [text for lesson in load_course().lessons for text in lesson.texts.values()]
    blocks = [block for text in texts for block in text.blocks if isinstance(block, Prose | Aside)]
    assert len(blocks) > 50
    for block in blocks:
        pieces = [
            idea
            for piece in prose.cut(block.markdown)
            for idea in (piece.ideas if isinstance(piece, prose.Page) else [piece.markdown])
        ]
        assert words("".join(map(markup.markdown, pieces))) == words(
            markup.markdown(block.markdown)
        )


def test_long_lists_and_tables_go_on_over_slides():
    first, second = prose.cut("\n".join(["1. step"] * 9))
    assert (first.ideas[0], second.ideas[-1]) == ("1. step", "9. step")
    pages = list(prose.cut("| a |\n|---|\n" + "| row |\n" * 12))
    assert [page.ideas for page in pages] == [("| a |\n|---|" + "\n| row |" * 6,)] * 2


def test_a_fence_takes_earlier_ones_only_if_it_needs_them(deck_of):
    fences = ("x = torch.ones(2)", ">>> y = x + 1", "z = torch.zeros(1)")
    slides = deck_of("".join(f"```python\n{code}\n```\n" for code in fences)).slides[1:]
    assert [[step.op for step in each.trace.steps[each.first :]] for each in slides] == [
        ["ones"],
        ["add"],
        ["zeros"],
    ]
    assert [len(each.trace.steps) for each in slides] == [1, 2, 1]


def test_another_tool_s_header_gives_the_title(deck_of):
    deck = deck_of("---\nmarp: true\ntitle: Week 3\n---\nOne\n\n---\n\nTwo\n")
    assert deck.title == "Week 3"
    assert [slide.parts for slide in deck.slides[1:]] == [("<p>One</p>\n",), ("<p>Two</p>\n",)]


def test_pictures_beside_the_talk_go_into_it_and_others_are_described(deck_of, tmp_path):
    (tmp_path / "a plot.png").write_bytes(b"png")
    slides = deck_of("![near](a%20plot.png) ![far](https://example.org/b.png)").slides
    assert slides[1].parts == (
        '<p><img src="data:image/png;base64,cG5n" alt="near"> <em>[far]</em></p>\n',
    )


def test_a_lesson_s_file_is_presented_in_its_language(run):
    lesson = load_course().lesson("broadcasting")
    deck = deck_of_file(lesson.texts["zh"].path, run)
    assert (deck.language, deck.title) == ("zh", lesson.texts["zh"].title)
    assert sum(isinstance(slide, Question) for slide in deck.slides) == len(lesson.predictions)
    assert any(isinstance(slide, Text) and slide.tone == "exercise" for slide in deck.slides)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", "\n", "is empty"),
        ("a.md", "", "nothing to show"),
        ("a.pdf", b"%PDF-1.7\0", r"a\.pdf: "),
        ("a.md", "Hello\n\n::: note\nOpen", r"a\.md:3: This block has no closing"),
        ("a.md", "::: exercise gone\n", r"gone\.yaml"),
        ("a.md", "::: predict a value y\nQ\n```python\nx = 1\n```\n---\nA\n:::", r"a\.md:1: .*'y'"),
    ],
)
def test_a_faulty_file_is_named_with_the_cause(deck_of, name, content, cause):
    with pytest.raises(DeckError, match=cause):
        deck_of(content, name)


def test_what_people_wrote_stays_text(run):
    text = "</script><img src=x>"
    deck = deck_of_trace(run(f"import torch\nx = torch.ones(1)  # {text}\nprint({text!r})"), text)
    page = presenter_page(deck, "/")
    assert "<img" not in page + phone_view(deck.slides[0], 0)["html"]
    assert data_in(page)["deck"]["slides"][0]["reel"]["output"] == text + "\n"


def test_a_program_s_warning_is_its_last_beat(deck_of):
    (figure,) = deck_of("import torch\nx = torch.ones(3)\nx.add(1)\nprint(x)\n", "demo.py").slides
    assert isinstance(figure, Figure)
    assert "add" in figure.note


def test_a_long_program_says_how_much_is_left_out(run, monkeypatch):
    monkeypatch.setattr(wire, "MOST_CELLS", 50)
    deck = deck_of_trace(run("import torch\nfor _ in range(9): torch.ones(10)"), "", first=-1)
    (slide,) = wire.deck_data(deck)["slides"]
    assert (len(slide["reel"]["frames"]), slide["reel"]["unrecorded"], slide["first"]) == (3, 6, 2)
