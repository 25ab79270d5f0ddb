import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tensor_tutor.hosts.site.browser.contents import page_named, page_names
from tensor_tutor.lessons.catalog import Course, load_course
from tensor_tutor.lessons.glossary import load_terms
from tensor_tutor.lessons.pages import glossary
from tensor_tutor.tutor.i18n import using_language

TERMS = [term for terms in load_terms().values() for term in terms]


@pytest.fixture(scope="module")
def course():
    return load_course()


def page_of(course):
    return "".join(glossary.parts(course, lambda lesson: f"/{lesson}"))


def test_each_term_is_in_both_languages():
    for term in TERMS:
        assert list(term.name) == list(term.meaning) == ["en", "zh"]
        assert re.search("[\u4e00-\u9fff]", term.meaning["zh"])


def test_each_lesson_has_terms_under_a_link_to_it(course):
    links = re.findall(r'<h2><a href="/([^"]+)"', page_of(course))
    assert links == [lesson.id for lesson in course.lessons]


def test_the_index_leads_to_each_term_once(course):
    page = page_of(course)
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(set(anchors)) == len(anchors) == len(TERMS)
    assert set(re.findall(r'href="#([^"]+)"', page)) == set(anchors)
    assert '<a href="#term-reading-order">row-major order</a>' in page


def test_the_chinese_has_the_english_beside_it(course):
    with using_language("zh"):
        assert '<dt>叶子张量 <small lang="en">leaf, leaf tensor</small></dt>' in page_of(course)


def test_terms_outlive_a_hidden_lesson(course):
    page = page_of(Course(course.lessons[1:]))
    assert 'href="/what-a-tensor-is"' not in page
    assert 'id="term-scalar"' in page.partition("More terms")[2]


def test_the_site_has_the_page_with_links_of_its_own(course):
    page = page_named("glossary", SimpleNamespace(course=course))
    assert 'id="term-stride"' in page.parts[1] and 'href="../autograd/"' in page.parts[1]


def test_a_teachers_lesson_called_glossary_keeps_its_address(course):
    assert page_names(course).count("glossary") == 1
    names = page_names(Course((replace(course.lessons[0], id="glossary"),)))
    assert names.count("glossary") == names.count("course_glossary") == 1
