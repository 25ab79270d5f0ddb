import base64
import random
import zlib

import pytest

from tensor_tutor.lessons.links import LinkError, pack, step_in, unpack

SOURCE = "import torch  # 张量 & more\nx = torch.ones(2) + 1\n"


def link_to(data):
    return "1." + base64.urlsafe_b64encode(zlib.compress(data)).decode()


def test_a_program_comes_back_whole():
    assert unpack(pack(SOURCE)) == unpack(f" {pack(SOURCE)}. ") == SOURCE


def test_links_of_version_one_still_open():
    assert unpack("1.eNqrULBVMAQABAUBJw") == "x = 1"


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("", "damaged"),
        ("print(1)", "damaged"),
        ("1.张量", "damaged"),
        (pack(SOURCE)[:-6], "cut short"),
        (link_to(b"\xff\xfe"), "damaged"),
        ("2.anything", "newer Tensor Tutor"),
        ("1." + "A" * 9000, "too long"),
        (link_to(b"#" * 5_000_000), "over the limit of 200 KB"),
    ],
    ids=range(8),
)
def test_a_bad_link_is_explained(link, cause):
    with pytest.raises(LinkError, match=cause):
        unpack(link)


def test_no_link_is_made_that_could_not_be_opened():
    with pytest.raises(LinkError, match="too long for a link"):
        pack(random.Random(0).randbytes(9000).hex())


def test_a_step_counts_from_one():
    assert [step_in(query) for query in ({}, {"step": "1"}, {"step": " 12."})] == [None, 0, 11]


@pytest.mark.parametrize("step", ["", "0", "-1", "two", "1.5", "9" * 9000], ids=range(6))
def test_a_bad_step_is_explained(step):
    with pytest.raises(LinkError, match="counted from 1"):
        step_in({"step": step})
