from xml.etree import ElementTree

import pytest

from tensor_tutor.visual.scenes.choose import scene_of
from tensor_tutor.visual.scenes.tones import Tones
from tensor_tutor.visual.svg import svg_of
from tests.support.gallery import GALLERY, program


def parsed(runner, source):
    trace = runner.run(source, backend="engine")
    scene = scene_of(trace.steps[-1], Tones(trace.steps))
    return scene, ElementTree.fromstring(svg_of(scene))


@pytest.mark.parametrize("name", GALLERY)
def test_every_value_is_in_the_picture(runner, name):
    scene, root = parsed(runner, program(name))
    written = [node.text for node in root.findall(".//{*}text") if node.text]
    assert written == [row for cell in scene.cells for row in cell.text.split("\n") if row]


def test_a_learners_text_stays_text(runner):
    _, root = parsed(runner, "import torch\nd = {'<script>': torch.ones(2)}\nd['<script>'].t()")
    assert root.find(".//{*}script") is None
    assert "d['<script>']" in [node.text for node in root.findall(".//{*}tspan")]
