"""The parameter tables in docs/rules/ follow the code."""

import runpy
from pathlib import Path


def test_the_parameter_tables_are_current():
    script = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "generate_parameters.py"))
    pages = script["current_pages"]()
    assert len(pages) == 4
    stale = [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run: python docs/generate_parameters.py"
