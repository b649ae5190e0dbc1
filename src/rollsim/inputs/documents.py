"""The one place where YAML, JSON and Python dicts become nodes, within stated limits."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from rollsim.errors import InputError
from rollsim.inputs.files import Sources, plain_text, read_text
from rollsim.inputs.node import Node
from rollsim.inputs.tidying import LOADER, MAX_DEPTH, MAX_VALUES, tidy
from rollsim.text.words import quote

_TOO_DEEP = f"the nesting is too deep. The limit is {MAX_DEPTH} levels."
_TOO_MANY = f"too many values, counting what aliases repeat. The limit is {MAX_VALUES:,}."
_NO_SPACE_AFTER_COLON = re.compile(r" *([^\W\d][\w.-]*:[^\s/\\].*)")
_PATH_WITH_ESCAPES = re.compile(
    r"""(?=.*?(?<!\\)(?:\\\\)*\\(?![\\/"']|u[0-9a-fA-F]{4}))"""
    r"""["'](?:[A-Za-z]:\\.*|[^:]*\.(?i:py|ya?ml|json))["']"""
)
_LONGEST_PATH = 1000
_BACKSLASHES = "the backslashes in {} are read as escapes. Write a path with forward slashes."


def read_document(path: Path) -> Node:
    """The mapping in a YAML or JSON file."""
    return parse_document(read_text(path), str(path), Sources(path.parent))


def parse_document(text: str, file: str, sources: Sources) -> Node:
    """The mapping in YAML or JSON text; `file` names it in messages."""
    text = tidy(text)
    try:
        documents = _Composer(text, file, sources).documents(yaml.parse(text, Loader=LOADER))
    except yaml.YAMLError as error:
        raise _syntax_error(error, text, file) from None
    if not documents:
        raise InputError(f"{file}: the file is empty. 'rollsim init' writes a starter file.")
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
    node = partial(Node, file=file, line=line, sources=sources or Sources(Path()))
    count = 0

    def convert(value: Any, depth: int) -> Node:
        nonlocal count
        count += 1
        if depth > MAX_DEPTH or count > MAX_VALUES:
            raise InputError(f"{file}: {_TOO_DEEP if depth > MAX_DEPTH else _TOO_MANY}")
        if isinstance(value, Node):
            return value
        if isinstance(value, Mapping):
            pairs = ((convert(k, depth + 1), convert(v, depth + 1)) for k, v in value.items())
            return node(tuple(pairs))
        if getattr(value, "shape", None) == ():
            value = value[()]  # an array of no dimensions is a number, though it looks iterable
        if isinstance(value, set | frozenset):
            value = sorted(value, key=str)  # a set's own order differs from run to run
        if isinstance(value, Iterable) and not isinstance(value, str | bytes):
            return node([convert(item, depth + 1) for item in value])
        if isinstance(value, str | os.PathLike):
            text = str(os.fspath(value))
            return node(plain_text(text), quoted=True, misread=_misread(repr(text)))
        return node("null" if value is None else str(value))

    return convert(data, 0)


def _misread(literal: str) -> str:
    """A path such as "C:\\new\\table.py" is valid as text, but is not what was meant."""
    is_path = len(literal) < _LONGEST_PATH and _PATH_WITH_ESCAPES.fullmatch(literal)
    return _BACKSLASHES.format(quote(literal[1:-1])) if is_path else ""


def _syntax_error(error: yaml.YAMLError, text: str, file: str) -> InputError:
    if isinstance(error, yaml.reader.ReaderError):
        line = text.count("\n", 0, max(text.find(chr(int(error.character))), 0)) + 1
        return InputError(f"{file}, line {line}: there is a control character here. Remove it.")
    lines = text.split("\n")
    mark, start = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    index = min(mark.line, len(lines) - 1) if mark else 0
    if re.match(r" *\t", lines[index]):
        return InputError(f"{file}, line {index + 1}: a tab is used as indentation. Use spaces.")
    if "nesting depth" in str(getattr(error, "problem", "")):  # the parser has a limit of its own
        return InputError(f"{file}, line {index + 1}: {_TOO_DEEP}")
    if start and "quoted scalar" in getattr(error, "context", ""):
        typed = re.match(r'"([^"\n]*\\[^"\n]*)', text[start.index :])
        if typed and (typed[1].endswith("\\") or re.search("escape|hex", str(error))):
            return InputError(
                f"{file}, line {start.line + 1}: {_BACKSLASHES.format(quote(typed[1]))}"
            )
    # A missing space shows only where the parser meets the next key.
    before = next((n for n in reversed(range(index)) if lines[n].strip()[:1] not in "#"), index)
    for near in (before, index):
        if joined := _NO_SPACE_AFTER_COLON.fullmatch(lines[near]):
            return InputError(
                f"{file}, line {near + 1}: {quote(joined[1])} needs a space after its colon."
            )
    begun = f", in what starts on line {start.line + 1}" if start and start.line != index else ""
    return InputError(
        f"{file}, line {index + 1}: this is not valid YAML ({getattr(error, 'problem', error)}"
        f"{begun}). Check the indentation and brackets, and put quotes around text with symbols."
    )


class _Composer:
    """Builds nodes from parser events, so that a limit stops the parser as soon as it is hit."""

    def __init__(self, text: str, file: str, sources: Sources) -> None:
        self._text = text
        self._file = file
        self._sources = sources
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._count = 0
        self._deepest = 0

    def documents(self, events: Iterator[Any]) -> list[Node]:
        roots = [
            self._node(next(events), events, 0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        return [root for root in roots if not root.is_empty]

    def _node(self, event: Any, events: Iterator[Any], depth: int) -> Node:
        here = Node("", self._file, event.start_mark.line + 1, self._sources)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise here.error(f"*{event.anchor} names no earlier anchor. Text needs quotes.")
            node, size, height = self._anchors[str(event.anchor)]
            self._grow(here, size, depth + height)
            return node
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise here.error(f"the tag {quote(event.tag)} is not supported. Text needs quotes.")
        count_before, deepest_before = self._count, self._deepest
        self._deepest = depth
        self._grow(here, 1, depth)
        if isinstance(event, yaml.ScalarEvent):
            node = replace(here, value=event.value, quoted=bool(event.style))
            if event.style == '"' and event.start_mark and event.end_mark:
                literal = self._text[event.start_mark.index : event.end_mark.index]
                node = replace(node, misread=_misread(literal))
        else:
            children = []
            while not isinstance(child := next(events), yaml.CollectionEndEvent):
                children.append(self._node(child, events, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = replace(here, value=children if is_list else _pairs(children))
        if event.anchor:
            self._anchors[event.anchor] = node, self._count - count_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _grow(self, here: Node, size: int, depth: int) -> None:
        self._count += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH or self._count > MAX_VALUES:
            raise here.error(_TOO_DEEP if depth > MAX_DEPTH else _TOO_MANY)


def _pairs(children: list[Node]) -> tuple[tuple[Node, Node], ...]:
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
