"""The one place where YAML, JSON and Python dicts become nodes, within stated limits."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from rollsim.errors import InputError
from rollsim.inputs.files import Sources, normalized_text, read_text
from rollsim.inputs.node import BACKSLASHES, Node
from rollsim.inputs.tidying import tidy, without_stray_margins
from rollsim.text.words import quote

MAX_DEPTH = 20
MAX_VALUES = 100_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TOO_DEEP = f"the nesting is too deep. The limit is {MAX_DEPTH} levels."
_TOO_MANY = f"too many values, counting what aliases repeat. The limit is {MAX_VALUES:,}."
_NO_SPACE_AFTER_COLON = re.compile(r" *([^\W\d][\w.-]*:[^\s/\\].*)")


class EmptyFileError(InputError):
    @property
    def cause(self) -> str:
        return f"{self.args[0]}: the file is empty."

    def __str__(self) -> str:
        return f"{self.cause} 'rollsim init' writes a starter file."


def read_document(path: Path) -> Node:
    """The mapping in a YAML or JSON file."""
    return parse_document(read_text(path), str(path), Sources(path.parent))


def parse_document(text: str, file: str, sources: Sources) -> Node:
    """The mapping in YAML or JSON text; `file` names it in messages."""
    text = tidy(text)
    try:
        documents = [root for root in _roots(text, file, sources) if not root.is_empty]
    except yaml.YAMLError as error:
        if (mended := without_stray_margins(text)) != text:
            return parse_document(mended, file, sources)
        index, cause = _syntax_fault(error, text)
        raise InputError(f"{file}, line {index + 1}: {cause}") from None
    if not documents:
        raise EmptyFileError(file)
    if len(documents) > 1:
        raise documents[1].error("a second document starts here. Keep one to a file.")
    if not documents[0].is_mapping:
        found = "a list" if documents[0].is_list else "plain text"
        raise documents[0].error(
            f"the top level is {found}, but must be a mapping of 'key: value' lines."
        )
    return documents[0]


def from_python(
    data: Any, file: str = "experiment", sources: Sources | None = None, line: int | None = None
) -> Node:
    """Python values as nodes, so that they pass the same checks as a file."""
    here, counter = Node("", file, line, sources or Sources(Path())), count(1)

    def convert(value: Any, depth: int) -> Node:
        _check_limits(here, next(counter), depth)
        value = _unwrapped(value)
        if isinstance(value, Node):
            return value
        if callable(value):
            return replace(here, value=getattr(value, "__name__", "a function"), given=value)
        if isinstance(value, Mapping):
            pairs = ((convert(k, depth + 1), convert(v, depth + 1)) for k, v in value.items())
            return replace(here, value=tuple(pairs))
        if hasattr(value, "iterrows"):  # going through a DataFrame would give its columns' names
            raise here.error("a DataFrame is no setting. Give one column, or a list of its rows.")
        # numpy's method `choose` must not pass for a policy's.
        given = None if isinstance(value, np.ndarray | np.generic) else value
        if isinstance(value, set | frozenset):
            value = sorted(value, key=str)  # a set's own order differs from run to run
        if isinstance(value, Iterable) and not isinstance(value, str | bytes):
            return replace(here, value=[convert(item, depth + 1) for item in value], given=given)
        if isinstance(value, str | bytes | os.PathLike):
            return replace(here, value=normalized_text(str(os.fsdecode(value))), quoted=True)
        return replace(here, value="null" if value is None else str(value), given=given)

    return convert(data, 0)


def _unwrapped(value: Any) -> Any:
    """Python's own value for a numpy scalar, or for an array of no dimensions."""
    if isinstance(value, np.ndarray) and not value.ndim:
        value = None if np.ma.is_masked(value) else value[()]
    if isinstance(value, np.floating):
        return float(str(value))  # a float32's 0.1 stays 0.1
    return value.item() if isinstance(value, np.integer | np.bool_ | np.character) else value


def _syntax_fault(error: yaml.YAMLError, text: str) -> tuple[int, str]:
    """The index of the line at fault, and the cause."""
    if isinstance(error, yaml.reader.ReaderError):
        index = text.count("\n", 0, max(text.find(chr(int(error.character))), 0))
        return index, "there is a control character here. Remove it."
    lines = text.split("\n")
    mark, start = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    index = min(mark.line, len(lines) - 1) if mark else 0
    if re.match(r" *\t", lines[index]):
        return index, "a tab is used as indentation. Use spaces."
    if "nesting depth" in str(error):  # the parser has a limit of its own
        return index, _TOO_DEEP
    if start and "quoted scalar" in getattr(error, "context", ""):
        typed = re.match(r'"([^"\n]*\\[^"\n]*)', text[start.index :])
        if typed and (typed[1].endswith("\\") or re.search("escape|hex", str(error))):
            return start.line, BACKSLASHES.format(quote(typed[1]))
    # The parser may notice these two mistakes only at the next key, so try the line before too.
    before = next((n for n in reversed(range(index)) if lines[n].strip()[:1] not in "#"), index)
    for near in (before, index):
        if re.search(r"(?<!\S)(//|/\*)(?!\S*/)", lines[near]):
            return near, "a comment starts with '#', in JSON too."
        if joined := _NO_SPACE_AFTER_COLON.fullmatch(lines[near]):
            return near, f"{quote(joined[1])} needs a space after its colon."
    begun = f", in what starts on line {start.line + 1}" if start and start.line != index else ""
    return index, (
        f"this is not valid YAML ({getattr(error, 'problem', error)}{begun}). "
        "Check the indentation and brackets, and put quotes around text with symbols."
    )


def _roots(text: str, file: str, sources: Sources) -> list[Node]:
    """Nodes are built from the parser's events, so that a limit stops it as soon as it is hit."""
    events, counter = yaml.parse(text, Loader=_LOADER), count(1)
    anchors: dict[str, Node] = {}

    def count_again(node: Node, alias: Node, depth: int) -> Node:
        """What an alias repeats counts toward the limits each time."""
        _check_limits(alias, next(counter), depth)
        for item in () if isinstance(node.value, str) else node.value:
            for child in item if isinstance(item, tuple) else [item]:
                count_again(child, alias, depth + 1)
        return node

    def compose(event: Any, depth: int) -> Node:
        node = Node("", file, event.start_mark.line + 1, sources)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise node.error(f"*{event.anchor} names no earlier anchor. Text needs quotes.")
            return count_again(anchors[event.anchor], node, depth)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise node.error(f"the tag {quote(event.tag)} is not supported. Text needs quotes.")
        _check_limits(node, next(counter), depth)
        if hasattr(event, "value"):
            node = replace(node, value=event.value, quoted=bool(event.style))
        else:
            inside = takewhile(lambda each: not isinstance(each, yaml.CollectionEndEvent), events)
            children = [compose(child, depth + 1) for child in inside]
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = replace(node, value=children if is_list else _pairs(children))
        if event.anchor:
            anchors[event.anchor] = node
        return node

    return [compose(event, 0) for event in events if isinstance(event, yaml.NodeEvent)]


def _check_limits(node: Node, values: int, depth: int) -> None:
    if depth > MAX_DEPTH or values > MAX_VALUES:
        raise node.error(_TOO_DEEP if depth > MAX_DEPTH else _TOO_MANY)


def _pairs(children: list[Node]) -> tuple[tuple[Node, Node], ...]:
    """A mapping's keys and values, with those that YAML's `<<` merges into it."""
    own: dict[str, tuple[Node, Node]] = {}
    merged: dict[str, tuple[Node, Node]] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        word = key.text()
        if word == "<<" and not key.quoted:
            for mapping in reversed(value.items()):
                merged.update((pair[0].text(), pair) for pair in mapping.pairs())
        elif word in own:
            raise key.repeats(own[word][0], word)
        else:
            own[word] = key, value
    return tuple((merged | own).values())
