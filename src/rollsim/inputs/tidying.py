"""Mending what word processors and pasting do to YAML, but never inside a block or quoted text."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import yaml

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
MAX_DEPTH = 20
MAX_VALUES = 100_000

_FLAW = re.compile(
    r"""(?P<line> ^[ \t]+$ | ^```\w*[ \t]*(?:\n\Z|$)  # a fence comes with pasted text
      | ^(?P<comment>[ ]*)\t[ \t]*(?=\#)
      | ^(?P<dash>[ ]*-)[ ]*\t[ \t]* )
    | (?P<lead> (?:^|(?<=[:-][ ])|(?<=[\t\[{,])) [ ]{0,200} )
      (?P<curly> [\u201c\u201d\u201e][^\u201c\u201d\u201e\n]{0,2000}[\u201c\u201d]
        | \u2018[^\u2018\u2019\n]{0,2000}\u2019 ) (?=[ ]{0,200}(?:$|[,:\]}\#]))
    # JSON writes an emoji as two escapes, which YAML does not join.
    | (?P<pair> \\u[dD][89abAB][0-9a-fA-F]{2} \\u[dD][c-fC-F][0-9a-fA-F]{2} )
    | \\\\""",
    re.VERBOSE | re.MULTILINE,
)
_MARGIN = re.compile(r"^ +(?=[^ \n])", re.MULTILINE)


class _Scalar(NamedTuple):
    start: int
    end: int
    style: str
    margin: str = ""  # the indentation of a block
    first_line: int = 0  # where a block's text starts

    def holds(self, flaw: re.Match[str]) -> bool:
        """A line that YAML could not read as part of a block is not in it."""
        at = flaw.start()
        fits = flaw.string.startswith(self.margin, at) and flaw.end() > self.first_line
        return at < self.end and (fits or not flaw["line"])


def tidy(text: str) -> str:
    """YAML finds the scalars in a copy whose flaws are masked, and so shows which flaws to mend."""
    masked = _FLAW.sub(_masked, text)
    if masked == text:
        return text
    scalars = [_Scalar(0, 0, ""), *_scalars(masked)]

    def mended_in_place(flaw: re.Match[str]) -> str:
        scalar = scalars[bisect_right(scalars, flaw.start(), key=lambda each: each.start) - 1]
        is_inside = scalar.holds(flaw)
        is_flaw = is_inside and scalar.style == '"' if flaw["pair"] else not is_inside
        return _mended(flaw) if is_flaw else flaw[0]

    return _FLAW.sub(mended_in_place, text)


def _mended(flaw: re.Match[str]) -> str:
    if flaw["line"]:
        return f"{flaw['dash']} " if flaw["dash"] else flaw["comment"] or ""
    if flaw["curly"]:
        return flaw["lead"] + json.dumps(flaw["curly"][1:-1], ensure_ascii=False)
    return json.loads(f'"{flaw[0]}"') if flaw["pair"] else flaw[0]


def _masked(flaw: re.Match[str]) -> str:
    """Harmless text of the same length, which leaves the indentation as mending would."""
    if flaw["line"]:
        return _mended(flaw).rjust(len(flaw[0]), "\n")
    return (flaw["lead"] or "").ljust(len(flaw[0]), "x")


def _scalars(text: str) -> Iterator[_Scalar]:
    """Block and quoted scalars, up to any error or limit, which the parser will then report."""
    depth = 0
    with suppress(yaml.YAMLError):
        for token in islice(yaml.scan(text, Loader=LOADER), 4 * MAX_VALUES):
            depth += isinstance(token, yaml.FlowSequenceStartToken | yaml.FlowMappingStartToken)
            depth -= isinstance(token, yaml.FlowSequenceEndToken | yaml.FlowMappingEndToken)
            if depth > MAX_DEPTH + 1:
                return
            start, end = token.start_mark.index, token.end_mark.index
            style = getattr(token, "style", None)
            if style in ("'", '"'):
                yield _Scalar(start, end, style)
            elif style and (margin := _MARGIN.search(text, start, end)):
                yield _Scalar(start, end, style, margin[0], margin.start())
