"""Mending what word processors and pasting do to YAML, but never inside a block or quoted text."""

import json
import re

# Comments, blocks and text in straight quotes are matched whole, so that no flaw is seen in them.
_FLAW_OR_TEXT = re.compile(
    r"""(?P<litter> ^[ \t]+$ | ^```\w*[ \t]*(?:\n\Z|$) | ^[ ]*\t[ \t]*(?=\#) )
    | ^(?P<dash> [ ]*- ) [ ]*\t[ \t]*
    | (?<!\S)\#.*
    # Where a value may start: a block, or else a whole value in quotes.
    | (?P<lead> (?: ^ | (?<=[:-][ ]) | (?<=":) | (?<=[\t\[{,]) ) [ ]{0,200}+ (?:[&!][!\w-]+[ ]+)? )
      (?: [|>][-+\d]{0,2}[ \t]*+(?:\#.*)? (?:\n[ \t]*+$)*+
          \n(?P<margin>[ ]+).* (?:\n+(?P=margin).*)*+
        | (?: (?P<double> "(?:[^"\\]|\\[\s\S])*+" ) | (?:'[^']*+')++
            | (?P<curly> [\u201c\u201d\u201e][^\u201c\u201d\u201e\n]{0,2000}[\u201c\u201d]
                | \u2018[^\u2018\u2019\n]{0,2000}\u2019 )
          ) (?=[ \t]{0,200}(?:$|[,:\]}\#])) )""",
    re.VERBOSE | re.MULTILINE,
)
_ESCAPE = re.compile(r"(\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2}))|\\\\")


def tidy(text: str) -> str:
    return _FLAW_OR_TEXT.sub(_mended, text)


def without_stray_margins(text: str) -> str:
    """For text that is not valid YAML: a blank line or a comment may be out of line in a block."""
    return re.sub(r"(?m)^[ \t]+(?=#|$)", "", text)


def _mended(found: re.Match[str]) -> str:
    if found["dash"]:
        return f"{found['dash']} "
    if found["curly"]:
        return found["lead"] + json.dumps(found["curly"][1:-1], ensure_ascii=False)
    if found["double"]:  # JSON writes an emoji as two escapes, which YAML does not join
        return _ESCAPE.sub(lambda it: json.loads(f'"{it[1]}"') if it[1] else it[0], found[0])
    return "" if found["litter"] else found[0]
