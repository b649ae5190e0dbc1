"""Keeping the paths in a YAML file right when its folder moves."""

import json
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

import yaml


def moved_down(text: str, sources: Iterable[str], folder: Path, levels: int) -> str:
    """The text for a place some levels below `folder`. Only the paths of the `sources` change."""
    names = {PureWindowsPath(name).name for name in sources}
    scalars = [token for token in yaml.scan(text) if isinstance(token, yaml.ScalarToken)]
    for token in reversed(scalars):
        path = PureWindowsPath(token.value)
        is_path = path.name in names and (path.parts[0] == ".." or (folder / token.value).exists())
        if is_path and not path.anchor and token.start_mark and token.end_mark:
            moved = json.dumps("../" * levels + token.value, ensure_ascii=False)
            text = text[: token.start_mark.index] + moved + text[token.end_mark.index :]
    return text
