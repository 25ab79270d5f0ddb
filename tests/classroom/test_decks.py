import json
import re
from html import unescape

import pytest

from tensor_tutor.hosts.app.rooms.follow import phone_view
from tensor_tutor.lessons.catalog import Aside, Prose, load_course
from tensor_tutor.lessons.talks import prose, wire
from tensor_tutor.lessons.talks.decks import DeckError, deck_of_file, deck_of_lesson, deck_of_trace
from tensor_tutor.lessons.talks.pages import exported_page, presenter_page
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


def fence(code):
    return f"```python\n{code}\n```\n"


def asking(about, code, options=""):
    return f"::: predict it {about}\nWell?\n```python {options}\n{code}\n```\n---\nSo.\n:::\n"


def test_a_talk_asks_before_it_shows(deck):
    kinds = " ".join(type(slide).__name__ for slide in deck.slides)
    assert kinds == "Opening Text Figure Question Figure Text Question Figure Question Figure Text"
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


@pytest.mark.parametrize(
    ("earlier", "about", "code", "answer"),
    [
        (["x = torch.ones(2, 3)"], "shape y", "y = x.t()", "(3, 2)"),
        (["x = torch.ones(2, 3)"], "outcome y, x", "y = x[0]", "A view"),
        (["x = torch.ones(2, 3)"], "truth runs", "x.view(6)", "True"),
        (["x = torch.ones(2, 3)"], "shape x", "z = torch.ones(1)", "(2, 3)"),
        (["x = torch.ones(2)", "x = torch.ones(5)"], "shape y", "y = x + 1", "(5,)"),
        (["x = torch.ones(2)", "v = x[:1]", "v += 4"], "value y", "y = int(x.sum())", "6"),
        (["x = torch.ones(2, 3)\nx.view(5)"], "shape y", "y = x.t()", "(3, 2)"),
        (["from torch import nn"], "shape y", "y = nn.Linear(2, 3).weight", "(3, 2)"),
        (["n = 3", "def f():\n    return torch.ones(n)"], "shape y", "y = f()", "(3,)"),
        (["sum = torch.ones(4)", "x = sum + 1"], "shape y", "y = x * sum", "(4,)"),
        (["x = torch.ones(2, 3)"], "shape y", "y = x.view(5)", "An error"),
    ],
)
def test_a_prediction_sees_the_names_of_earlier_fences(deck_of, earlier, about, code, answer):
    talk = "".join(map(fence, [*earlier, "unrelated = torch.zeros(9)"])) + asking(about, code)
    question, figure = deck_of(talk).slides[-2:]
    assert wire.answer_to(question) == answer
    assert figure.trace.source == question.prediction.source
    assert figure.trace.source.endswith(code)
    assert "unrelated" not in figure.trace.source


def test_a_fence_sees_a_prediction_s_names_and_from_counts_its_own_lines(deck_of):
    asked = asking("shape z", "y = x.t()\nz = y[0]", "from=1")
    slides = deck_of(fence("x = torch.ones(2, 3)") + asked + fence("z + 1")).slides
    assert [each.trace.steps[each.first].op for each in slides[-2:]] == ["t", "add"]


def test_a_question_may_be_about_a_missing_name_if_it_says_so(deck_of):
    assert wire.answer_to(deck_of(asking("shape y", "y = x", "fails")).slides[1]) == "An error"


def test_every_heading_is_shown(deck_of):
    talk = f"# T\n## Part\n### Code\n{fence('1')}## Ruled\n---\n## Said\nSo.\n## Box\n"
    slides = deck_of(talk + "::: note\n### Inside\nSo.\n:::\n## Questions?").slides
    texts = [(each.heading, len(each.parts)) for each in slides if isinstance(each, Text)]
    assert texts == [
        *(("Part", 0), ("Code", 0), ("Ruled", 0), ("Said", 1)),
        *(("Box", 0), ("Good to know", 2), ("Questions?", 0)),
    ]


def test_a_rule_at_the_top_loses_no_slide(deck_of):
    assert deck_of("---\n# Week 3\n\n---\nOne").slides[1].heading == "Week 3"


def test_comments_are_nowhere_in_an_export_and_code_keeps_its_own(deck_of):
    secret = "<!-- the lecturer's `note -->"
    plain = f"# Title\n## One\nA `<!-- kept -->` B\n\n{fence('s = ' + repr('<!-- kept -->'))}"
    noted = f"{secret}\n{plain}".replace("Title", f"Title {secret}").replace(" B", f" {secret} B")
    noted += f"<!-- the lecturer's\n\n## notes\n::: note\n{fence('lecturer_s = 1')}---\n-->\n"
    noted += asking("shape x", "x = torch.ones(2)").replace("Well?", f"Well? {secret}")
    deck = data_in(exported_page(deck_of(noted)))["deck"]
    clean = wire.deck_data(deck_of(plain + asking("shape x", "x = torch.ones(2)")))
    assert (deck["title"], deck["slides"]) == ("Title", json.loads(json.dumps(clean["slides"])))
    assert "&lt;!-- kept --&gt;" in deck["slides"][1]["parts"][0]
    assert "<!-- kept -->" in deck["slides"][2]["source"]


def test_a_task_to_fix_shows_its_code(run):
    lesson = load_course().lesson("broadcasting")
    slides = [each for each in deck_of_lesson(lesson, run).slides if isinstance(each, Text)]
    faulty = [each for each in lesson.placed_exercises if each.kind == "fix"]
    shown = {each.listing: each for each in slides if each.listing}
    assert len(shown) == len(faulty) > 0
    for exercise, slide in zip(faulty, shown.values(), strict=True):
        on_phone = unescape(re.sub("<[^>]+>", "", phone_view(slide, 0)["html"]))
        assert exercise.starter.strip().splitlines()[-1] in on_phone


def test_another_tool_s_header_gives_the_title(deck_of):
    deck = deck_of("---\nmarp: true\ntitle: Week 3\n---\nOne\n\n---\n\nTwo\n")
    assert deck.title == "Week 3"
    assert [slide.parts for slide in deck.slides[1:]] == [("<p>One</p>\n",), ("<p>Two</p>\n",)]


def test_pictures_beside_the_talk_go_into_it_and_others_are_described(deck_of, tmp_path):
    (tmp_path / "a plot.png").write_bytes(b"png")
    slides = deck_of("![near](a%20plot.png) ![far](https://example.org/b.png)").slides
    assert slides[1].parts == (
        '<p><img class="page-image" src="data:image/png;base64,cG5n" alt="near"> '
        "<em>[far]</em></p>\n",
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
        ("a.md", "Hello\n<!-- and never closed", r"a\.md:2: This comment has no closing"),
        ("a.md", "<!--\n\n-->\n:::", r"a\.md:4: This `:::` closes nothing"),
        ("a.md", asking("shape y", "y = x.t()"), r"a\.md:1: .*'x' is not defined"),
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
