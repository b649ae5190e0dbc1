"""A report as Markdown for a git host, escaped only where needed so that it reads as plain text."""

import re
from functools import lru_cache

from rollsim.report.content import Block, Bullets, Code, Finding, Link, Listing, Paragraph, Report
from rollsim.report.outline import (
    Outline,
    describe,
    figure_columns,
    link_target,
    picture_path,
    squared,
)
from rollsim.text.words import printable

_WIDEST_PADDING = 40
# Git hosts turn these into formulas, links and emoji even when escaped, but never within code.
_HOST_MARKUP = re.compile(r"\$|://|www\.|@\w|:[\w+-]+:|#\d", re.IGNORECASE)
_WORD = re.compile(r"[^\s|\\`]+|.", re.DOTALL)
_MARKUP = re.compile(
    r"""[\\`*~] | <(?!=?$) | &(?=\#?\w+;) | (?<![^\W_])_ | _(?![^\W_])
    | \](?=[(:]) | \[(?=[\^!]|[xX]\]|$)  # links, footnotes, alerts and check boxes""",
    re.VERBOSE,
)
_MARKUP_IN_BRACKETS = re.compile(r"[\[\]] |" + _MARKUP.pattern, re.VERBOSE)
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[#>]|[-+](?:[\s-]|$)))")


def render_markdown(report: Report, outline: Outline) -> str:
    pieces = [_heading(report.title, 1), _line(report.subtitle)]
    pieces += [_block(Paragraph(warning, "warning")) for warning in report.warnings]
    for heading in outline.answers + outline.details:
        pieces += [_heading(heading.title, heading.level), *map(_block, heading.blocks)]
        pieces.append("\n".join(map(_finding, heading.findings)))
    return "\n\n".join(piece for piece in pieces if piece) + "\n"


def escape(text: str, markup: re.Pattern[str] = _MARKUP) -> str:
    """Text that shows as typed within a line."""
    lines = printable(text).strip().split("\n")
    return "<br>".join(_WORD.sub(lambda hit: _escape_word(hit[0], markup), line) for line in lines)


@lru_cache(maxsize=4096)
def _escape_word(word: str, markup: re.Pattern[str]) -> str:
    if not _HOST_MARKUP.search(word):
        return markup.sub(r"\\\g<0>", word)
    code = word.rstrip(".,;")
    return f"`{code}`{word[len(code) :]}"


def _line(text: str) -> str:
    """Text that also may start a line, where a dash or a number would begin a list."""
    return _BLOCK_START.sub(r"\1\\", escape(text), count=1)


def _heading(text: str, level: int) -> str:
    return "#" * level + " " + re.sub(r"#$", r"\\#", escape(text)) if text.strip() else ""


def _emphasized(text: str, mark: str) -> str:
    return f"{mark}{escape(text)}{mark}" if text.strip() else ""


def _finding(finding: Finding) -> str:
    # Findings use another bullet than other lists, so that two lists in a row stay apart.
    if not finding.verdict:
        return f"* {_line(finding.claim)}"
    return f"* **{escape(finding.verdict)}:** {escape(finding.claim)}"


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        styled = {
            "answer": f"> {_emphasized(block.text, '**')}",
            "warning": f"> **Note:** {escape(block.text)}",
            "note": _emphasized(block.text, "*"),
        }
        return styled.get(block.style, _line(block.text))
    if isinstance(block, Bullets):
        return "\n".join(f"- {_line(item)}" for item in block.items)
    if isinstance(block, Code):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        return f"{fence}text\n{printable(block.text).rstrip()}\n{fence}"
    if isinstance(block, Link):
        return f"[{escape(block.text, _MARKUP_IN_BRACKETS)}]({link_target(block)})"
    if isinstance(block, Listing):
        shown = _table(squared(block))
    else:
        shown = f"![{escape(describe(block), _MARKUP_IN_BRACKETS)}]({picture_path(block)})"
    return f"{shown}\n\n{_emphasized(block.caption, '*')}".strip()


def _table(listing: Listing) -> str:
    columns = []
    texts = zip(listing.columns, *listing.rows, strict=True)
    for column, is_figure in zip(texts, figure_columns(listing), strict=True):
        cells = [escape(cell).replace("|", r"\|") for cell in column]
        width = min(max(3, *map(len, cells)), _WIDEST_PADDING)
        cells.insert(1, "-" * (width - 1) + (":" if is_figure else "-"))
        columns.append([cell.rjust(width) if is_figure else cell.ljust(width) for cell in cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
