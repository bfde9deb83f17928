import re

from pakt.resources import PLI


def test_the_librarys_example_runs():
    page = (PLI.parent / "docs" / "commands.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search("```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["classifier"].classes_.tolist() == ["business", "crime", "sport"]
