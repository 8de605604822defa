"""The diagrams of the four models."""

from io import BytesIO

import pytest
from PIL import Image, ImageColor

from mile_nb import MileError
from mile_nb.viz.architectures import ARCHITECTURES, architecture_image, draw_architecture


def filled_parts(model, lit):
    """The parts whose boxes have the model's colour just inside their top edge."""
    chart = ARCHITECTURES[model]
    picture = Image.open(BytesIO(architecture_image(model, lit).data)).convert("RGB")
    scale = picture.width / chart.size[0]
    colour = ImageColor.getrgb(chart.colour)
    filled = set()
    for box in chart.boxes:
        left, top, _, _ = box.place
        pixel = picture.getpixel((scale * (left + 8), scale * (top + 4)))
        if pixel == pytest.approx(colour, abs=12):
            filled.add(box.part)
    return filled


@pytest.mark.parametrize(
    ("model", "lit", "expected"),
    [
        ("mile", (), set()),
        ("mile", "operand heads", {"operand heads"}),
        ("sequence", "lstm", {"lstm"}),
        ("gts", ["goal", "subtree"], {"goal", "subtree"}),
        ("tsn-md", "decoders", {"decoders"}),
    ],
)
def test_only_the_parts_asked_for_are_lit(model, lit, expected):
    assert filled_parts(model, lit) == expected


@pytest.mark.parametrize("model", ARCHITECTURES)
def test_a_diagram_is_a_small_png_with_a_description(model):
    part = ARCHITECTURES[model].parts[-1]
    image = architecture_image(model, lit=part)
    assert image.data.startswith(b"\x89PNG")
    assert len(image.data) < 45_000
    assert f"Highlighted: {part}" in image.alt


def test_an_unknown_model_is_refused_with_the_choices():
    with pytest.raises(MileError, match=r"'bert'.*mile, sequence, gts, tsn-md"):
        draw_architecture("bert")


def test_an_unknown_part_is_refused_with_the_choices():
    with pytest.raises(MileError, match=r"'teacher'.*memory pool"):
        draw_architecture("mile", lit=["encoder", "teacher"])
