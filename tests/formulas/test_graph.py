"""The picture that Jupyter shows for a formula."""

from xml.etree import ElementTree

from mile_nb import Formula


def labels(formula):
    return [node.text for node in ElementTree.fromstring(formula._repr_svg_()).iter()]


def test_the_graph_shows_the_answer_and_a_reused_result_once():
    shown = labels(Formula.from_infix("(4+6+8)*(4+6+8-1)/2"))
    assert "153" in shown
    assert shown.count("M1") == 1


def test_a_formula_without_a_value_is_still_drawn():
    assert "?" in labels(Formula.from_infix("1/0"))


def test_a_number_or_constant_that_several_terms_use_has_one_box():
    shown = labels(Formula.from_infix("(48 + 1) / (48 - 1)", [48]))
    assert shown.count("N0") == 1
    assert shown.count("const") == 1


def test_the_graph_is_also_a_png_for_notebooks_that_are_not_trusted():
    assert Formula.from_infix("6*12-45")._repr_png_().startswith(b"\x89PNG")
