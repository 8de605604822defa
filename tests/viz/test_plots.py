"""Labels and colours in plots and formula graphs."""

import re
from io import BytesIO
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
import torch
from matplotlib.colors import to_hex
from matplotlib.font_manager import fontManager
from PIL import Image

import mile_nb
from mile_nb.formulas.drawing import Node, draw_graph, graph_png
from mile_nb.formulas.palette import COLOURS, tint
from mile_nb.viz.plots import bars, heat_map

pytestmark = pytest.mark.filterwarnings("error:Glyph")  # matplotlib's warning when it draws an empty box


@pytest.fixture(autouse=True)
def own_figures():
    with plt.rc_context():
        yield
    plt.close("all")


def drawn_labels():
    plt.gcf().savefig(BytesIO(), format="png")
    return [label.get_text() for label in plt.gcf().axes[0].get_xticklabels()]


def test_bars_of_operands_have_their_usual_colours():
    bars(torch.ones(3, requires_grad=True), ["100", "N0", "M0"], "Slots")
    colours = [to_hex(bar.get_facecolor()).upper() for bar in plt.gca().patches]
    assert colours == [COLOURS["constant"], COLOURS["number"], COLOURS["reference"]]


def test_dollar_signs_in_a_label_are_not_mathematics():
    bars([1], [r"$5 \and $3"], "Prices")  # as mathematics, this could not be drawn
    assert drawn_labels() == [r"$5 \and $3"]


def test_a_chinese_label_is_not_drawn_as_boxes():
    heat_map([[1, 2]], rows=["step"], columns=["N0", "面包"], title="Attention")
    assert drawn_labels()[1] in ("面包", "#1")


def test_without_a_chinese_font_a_label_gives_its_position(monkeypatch):
    monkeypatch.setattr(fontManager, "ttflist", [font for font in fontManager.ttflist if "DejaVu" in font.name])
    heat_map([[1, 2]], rows=["step"], columns=["N0", "面包"], title="Attention")
    assert drawn_labels() == ["N0", "#1"]


@pytest.mark.parametrize("operator", ["/", "余"])
def test_a_graphs_png_has_the_size_of_its_svg(operator):
    number = Node("number", "N0", "72")
    nodes = [number, Node(kind="reference", name="M0", value="1", operator=operator, inputs=(number, number))]
    width, height = Image.open(BytesIO(graph_png(nodes))).size
    assert f'width="{width}" height="{height}"' in draw_graph(nodes)


def test_a_tint_runs_from_white_to_the_colour():
    assert [tint("#0072B2", strength) for strength in (0, 0.5, 1)] == ["#FFFFFF", "#80B8D8", "#0072B2"]


def test_only_the_palette_spells_out_colours():
    modules = Path(mile_nb.__file__).parent.rglob("*.py")
    spelling = [path.name for path in modules if re.search(r"[\"':]#[0-9A-Fa-f]{3,8}\b", path.read_text("utf-8"))]
    assert spelling == ["palette.py"]
