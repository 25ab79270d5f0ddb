"""What must hold for the scene of any step, on seeded programs and on the example programs."""

import json
import random
from collections import Counter
from itertools import product
from math import prod
from pathlib import Path

import pytest

from tensor_tutor.tutor.trace.window import kept_elements
from tensor_tutor.visual.scenes.board import Board
from tensor_tutor.visual.scenes.choose import PICTURES, kind_of
from tensor_tutor.visual.scenes.model import CELL
from tensor_tutor.visual.scenes.text import width_of
from tensor_tutor.visual.scenes.tones import Tones
from tests.support.gallery import GALLERY, program

SLACK = 0.011
SIZES = [1, 1, 2, 2, 2, 3, 3, 4, 5]
CALLS = [
    "x.transpose({dim}, {other})",
    "x.unsqueeze({dim}).expand_as(x.unsqueeze({dim}))",
    "x.unsqueeze(0).expand(2, *x.shape)",
    "x[..., 1::2]",
    "x.select({dim}, 0)",
    "x.reshape(-1)",
    "x.view(-1)",
    "x.contiguous()",
    "x.flip({dim})",
    "x.unfold({dim}, 2, 1)",
    "x.is_contiguous()",
    "x * 1234.567",
    "2 - x",
    "x + x.sum({dim}, keepdim=True)",
    "x * torch.arange(3)",
    "torch.where(x > 2, x, -x)",
    "x.sum({dim})",
    "x.max({dim}, keepdim=True)[0]",
    "x.argmin({dim})",
    "x.cumsum({dim})",
    "x.sort({dim}, descending=True)[0]",
    "x[x > 3]",
    "x[[0, 0, -1]]",
    "x.gather({dim}, x.argsort({dim}))",
    "x.scatter({dim}, x.argsort({dim}), x)",
    "torch.cat([x, x + 1], {dim})",
    "torch.stack([x, x], {dim})",
    "x.unbind({dim})[0]",
    "x @ x.mT",
    "x.add_(x.amax({dim}, keepdim=True))",
    "x[..., :1].fill_(-7)",
    "x.index_put_((torch.tensor([0]),), x[-1].clone())",
]


def random_program(seed):
    chance = random.Random(seed)
    shape = [chance.choice(SIZES) for _ in range(chance.randrange(7))]
    if shape and seed % 4 == 0:
        shape[chance.randrange(len(shape))] = chance.choice([0, 17, 40, 300])
    lines = ["import torch", f"x = torch.arange({prod(shape)}).view({shape})"]
    for _ in range(6):
        dim, other = (chance.randrange(-1, max(len(shape) - 1, 0)) for _ in range(2))
        call = chance.choice(CALLS).format(dim=dim, other=other)
        lines += ["try:", f"    结果 = {call}", "    x = 结果 if torch.is_tensor(结果) else x"]
        lines += ["except (RuntimeError, IndexError):", "    pass"]
    return "\n".join(lines)


def boards(trace):
    tones = Tones(trace.steps)
    for step in trace.steps:
        board = Board(step, tones)
        PICTURES[kind_of(step)](board)
        yield board, board.finish(kind_of(step))


def boxes(scene, origins):
    for cell in scene.cells:
        x, y = origins[cell.at.piece]
        yield cell.text, x + cell.at.x - CELL / 2, y + cell.at.y - CELL / 2, CELL, CELL
    for label in scene.labels:
        text = "".join(run.text for run in label.runs)
        (x, y), width = origins[label.at.piece], width_of(text, label.font, label.prose)
        left = x + label.at.x - (width / 2 if label.centred else 0)
        yield text, left, y + label.at.y - label.font / 2, width, label.font


def assert_nothing_collides(scene):
    for width, height, origins in scene.arrangements:
        squares = {}
        for box in boxes(scene, origins):
            _, x, y, across, down = box
            assert min(x, y, width - x - across, height - y - down) > -SLACK, box
            columns, rows = range(int(x), int(x + across) + 1), range(int(y), int(y + down) + 1)
            for square in product(columns, rows):
                for other in squares.setdefault(square, []):
                    apart_x = max(x - other[1] - other[3], other[1] - x - across)
                    apart_y = max(y - other[2] - other[4], other[2] - y - down)
                    assert max(apart_x, apart_y) > -SLACK, (scene.kind, box, other)
                squares[square].append(box)
    for cell in scene.cells:
        assert all(width_of(line, cell.font) <= CELL for line in cell.text.split("\n"))


def place_in(tensor, count):
    slot = tensor.offset
    for size, stride in zip(reversed(tensor.shape), reversed(tensor.strides), strict=True):
        count, i = divmod(count, size)
        slot += i * stride
    return tensor.storage, slot


def assert_links_match(board, scene):
    """Returns how many links there were."""
    step, links = board.step, 0
    if len({tensor.dtype for tensor in step.inputs + step.outputs}) > 1 and step.effect == "view":
        return 0
    whole = sum(len(grid.cells) for grid in board.inputs.values()) >= sum(
        tensor.numel for tensor in step.inputs
    )
    written = {(write.storage, write.slot) for write in step.writes}
    for number, grid in enumerate(board.outputs):
        tensor = step.outputs[number]
        known = step.sources[number] if number < len(step.sources) else None
        recorded = dict(zip(kept_elements(tensor.shape), known or (), strict=False))
        for index, at in grid.cells.items():
            cell = scene.cells[at]
            assert cell.place == (tensor.storage, tensor.slot(index))
            drawn = Counter(scene.cells[source].place for source in cell.sources)
            truth = Counter(place_in(step.inputs[n], at) for n, at in recorded.get(index, ()))
            assert drawn <= truth, (step.op, index)
            if whole and tensor.numel <= 16 and (step.effect != "write" or cell.place in written):
                assert drawn == truth, (step.op, index)
            if cell.origin is not None:
                assert scene.cells[cell.origin].place in {cell.place, *truth}
            links += len(cell.sources)
    return links


def check(trace):
    links = 0
    for board, scene in boards(trace):
        assert_nothing_collides(scene)
        # test_layer_pictures.py checks these against PyTorch's derivatives.
        if scene.kind not in ("window", "normalise", "attention"):
            links += assert_links_match(board, scene)
        assert scene.duration < 12
    return links


@pytest.mark.parametrize("first_seed", range(0, 120, 20))
def test_generated_programs_are_drawn_whole_and_true(runner, first_seed):
    links = 0
    for seed in range(first_seed, first_seed + 20):
        trace = runner.run(random_program(seed), backend="engine")
        assert trace.error is None or trace.error.kind == "refusal", seed
        links += check(trace)
    assert links > 1000


def test_example_programs_are_drawn_whole_and_true(runner):
    lines = (Path(__file__).parents[1] / "data" / "programs.jsonl").read_text(encoding="utf-8")
    sources = [json.loads(line)["code"] for line in lines.splitlines()]
    assert sum(check(runner.run(source, backend="engine")) for source in sources) > 1000


@pytest.mark.parametrize("name", GALLERY)
def test_each_gallery_program_gets_its_picture(runner, name):
    trace = runner.run(program(name), backend="engine")
    assert kind_of(trace.steps[-1]) == GALLERY[name][0]
    check(trace)


def test_the_gallery_shows_every_kind_of_picture():
    assert {kind for kind, _code in GALLERY.values()} == set(PICTURES)
