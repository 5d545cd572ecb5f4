"""scripts/figures finds each of its places in the manual, and changes only the figures there."""

import ast
import importlib

import pytest
from conftest import ROOT

from figures import pages


@pytest.mark.parametrize("name", ["claims", "grids", "loop", "racks", "speed", "studies", "tray"])
def test_every_place_is_on_its_page_once(name):
    module = importlib.import_module(f"figures.{name}")
    finders = {"fill": pages.find_sentence, "table": pages.find_table}
    calls = [node for node in ast.walk(ast.parse((ROOT / f"figures/{name}.py").read_text()))
             if isinstance(node, ast.Call) and getattr(node.func, "id", "") in finders]
    assert calls
    for call in calls:
        assert finders[call.func.id](getattr(module, call.args[0].id), call.args[1].value)


def test_a_sentence_keeps_its_words_and_its_line_breaks(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("It moves 1,200 CFM at\n-3.5 Pa. (2 fans)\n\n| A | B |\n|---|---|\n| 1 | 2 |\n\nThe end.\n")
    pages.fill(str(page), "moves {:,} CFM at {:.1f} Pa", 950, 12.04)
    pages.table(str(page), "| A |", [("3", ""), ("4", "5")])
    assert page.read_text() == ("It moves 950 CFM at\n12.0 Pa. (2 fans)\n\n"
                                "| A | B |\n|---|---|\n| 3 | |\n| 4 | 5 |\n\nThe end.\n")
    with pytest.raises(LookupError, match="0 places"):
        pages.fill(str(page), "draws {} W", 3)
