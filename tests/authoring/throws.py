"""The manual's game "Three throws", as it is or with changes."""

import re
from pathlib import Path

_MANUAL = (Path(__file__).parents[2] / "docs/adding-a-game.md").read_text("utf-8")
[THROWS] = [code for code in re.findall(r"(?s)```python\n(.*?)```", _MANUAL) if "Three th" in code]


def throws_file(*changes, name="throws.py"):
    """Each change is an old text and a new one."""
    text = THROWS
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    Path(name).write_text(text, "utf-8")
    return name
