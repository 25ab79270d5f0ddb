from tensor_tutor.lessons.activities.report import first_step_to_show, run_and_report, shortened
from tensor_tutor.visual import markup

PROGRAM = "import torch\nx = torch.arange(6).view(2, 3)\ny = x.t()\nz = y.reshape(6)"


def test_the_picture_starts_where_the_edit_does(runner):
    first = runner.run(PROGRAM)
    assert first_step_to_show(first, None) == first_step_to_show(first, first) == 0
    assert first_step_to_show(runner.run(PROGRAM.replace(".t()", ".T")), first) == 2
    assert first_step_to_show(runner.run(PROGRAM + "\nprint(1)"), first) == -1
    assert first_step_to_show(runner.run(PROGRAM.replace("2, 3", "2, 4")), first) == -1


def test_a_report_prints_the_last_expression_and_offers_fixes_that_run(runner):
    assert run_and_report(PROGRAM + "\nz.stride()", runner).trace.stdout == "(1,)\n"
    failed = run_and_report(PROGRAM.replace("reshape", "view"), runner)
    assert {runner.run(fix.source).error for fix in failed.fixes} == {None}


def test_a_flood_keeps_its_start_and_its_end():
    text = shortened("first" + "." * 100_000 + "last")
    assert text.startswith("first") and text.endswith("last")
    assert "[80009 characters left out]" in text and len(text) < 21_000


def test_text_stays_text():
    assert markup.sentences("`<b>` **x** <i>\n\n[a](b)") == (
        "<p><code>&lt;b&gt;</code> **x** &lt;i&gt;</p><p>[a](b)</p>"
    )
    assert "<b>" not in markup.code("x = '<b>'")
    assert "<b>" not in markup.markdown("<b>\n\n```\n<b>\n```\n")
