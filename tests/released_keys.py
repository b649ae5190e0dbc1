"""The keys that a study's findings had in earlier releases, listed by the path that holds them."""

import json
from pathlib import Path


def key_paths(data, path=""):
    for item in data if isinstance(data, list) else ():
        yield from key_paths(item, path)
    for key, item in data.items() if isinstance(data, dict) else ():
        yield from [f"{path}/{key}", *key_paths(item, f"{path}/{key}")]


def lost_keys(findings, test_file):
    released = json.loads(Path(test_file).with_name("released_keys.json").read_text())
    paths = {f"{head}/{key}" for head, keys in released.items() for key in keys}
    return paths - {*key_paths(findings)}
