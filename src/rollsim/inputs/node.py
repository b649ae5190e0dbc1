"""A value from a user's file: still text, with its line, until a schema asks for a type."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal

from rollsim.errors import InputError
from rollsim.inputs.files import Sources
from rollsim.system.checksums import check_format
from rollsim.text.words import fold, match, quote, suggest

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NULLS = ("null", "Null", "NULL", "~")
_SCALES = {"": 1, "k": 1000, "thousand": 1000, "m": 10**6, "million": 10**6}
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, '\u2019])\d{3}(\1\d{3})*")
_NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?) ?([a-z]*)")
_POINT_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_EXACT = Context(prec=100)  # A user's code may have lowered the precision that `decimal` shares.
# In double quotes, "C:\new\table.py" is valid, but holds a line break and a tab.
_MISREAD_PATH = re.compile(r"(?is)(?=.*[\0-\x1f\x85\xa0\u2028\u2029]).*\.(py|ya?ml|json)")
BACKSLASHES = "the backslashes in {} are read as escapes. Write a path with forward slashes."
MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Node:
    """A scalar (text), a list, or a mapping (a tuple of key and value pairs)."""

    value: "str | list[Node] | tuple[tuple[Node, Node], ...]"
    file: str
    line: int | None
    sources: Sources = field(repr=False, compare=False)
    key: str = ""
    quoted: bool = False
    given: object = field(default=None, repr=False, compare=False)  # the value, if from Python

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, tuple)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_null(self) -> bool:
        return not self.quoted and self.value in _NULLS

    @property
    def is_empty(self) -> bool:
        return self.value == "" or self.is_null

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"

    def error(self, message: str) -> InputError:
        """An error that points here. The message gives the cause, then the remedy."""
        if isinstance(self.value, str) and _MISREAD_PATH.fullmatch(self.value):
            message = BACKSLASHES.format(quote(self.value))
        return InputError(f"{self.place}: {message}".rstrip())

    def expected(self, what: str, remedy: str = "") -> InputError:
        if isinstance(self.value, str):
            found = quote(self.value) if self.value else "empty"
        else:
            found = "a list" if self.is_list else "a mapping"
        subject = f"'{self.key}'" if self.key else "this"
        return self.error(f"{subject} must be {what}, not {found}. {remedy}")

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            raise self.expected("text", "Text that holds brackets, a colon or '#' needs quotes.")
        return self.value.strip()

    def name(self) -> str:
        """Text to be shown as typed: one short line."""
        text = self.text()
        if len(text) > MAX_NAME_LENGTH or any(
            unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in text
        ):
            raise self.expected(f"one line of at most {MAX_NAME_LENGTH} printable characters")
        return text

    def integer(self, low: int, high: int) -> int:
        allowed = f"a whole number from {low:,} to {high:,}" if low < high else f"{low:,}"
        if isinstance(self.value, str) and _POINT_OR_THOUSANDS.fullmatch(self.value.strip()):
            raise self.expected(allowed, "A point may mark decimals or thousands. Leave it out.")
        number = self._decimal()
        if number is None or not low <= number <= high or number != int(number):
            raise self.expected(allowed)
        return int(number)

    def number(self, low: float, high: float) -> float:
        allowed = f"a number from {low:g} to {high:g}"
        if isinstance(self.value, str) and self.value.count(",") == 1:
            raise self.expected(allowed, "Write a decimal point, and no commas.")
        number = self._decimal()
        if number is None or not low <= float(number) <= high:
            raise self.expected(allowed)
        return float(number)

    def _decimal(self) -> Decimal | None:
        if not isinstance(self.value, str) or len(self.value) > 60:
            return None
        text = unicodedata.normalize("NFKC", self.value).strip().lower().replace("\u2212", "-")
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        parts = _NUMBER.fullmatch(re.sub(r"(?<=\d)_(?=\d)", "", text))
        if not parts or parts[2] not in _SCALES:
            return None
        return _EXACT.multiply(Decimal(parts[1]), _SCALES[parts[2]])

    def boolean(self) -> bool:
        if not isinstance(self.value, str) or fold(self.value) not in _TRUTH:
            raise self.expected("true or false")
        return _TRUTH[fold(self.value)]

    def choice(self, valid: Collection[str], what: str = "") -> str:
        word = self.text()
        meant = match(word, valid)
        if meant is None:
            raise self.error(f"unknown {what or self.key} {quote(word)}. {suggest(word, valid)}")
        return meant

    def items(self) -> "list[Node]":
        """A list's items. One item needs no list."""
        if isinstance(self.value, list):
            return [replace(item, key=self.key) for item in self.value]
        return [] if self.is_empty else [self]

    def pairs(self) -> "list[tuple[Node, Node]]":
        """A mapping's keys, as typed, and values."""
        if self.is_empty:
            return []
        if not isinstance(self.value, tuple):
            raise self.expected("a mapping", "Write 'key: value', with a space after the colon.")
        return [(key, replace(value, key=key.text())) for key, value in self.value]

    def fields(
        self, valid: Collection[str], required: Iterable[str] = (), what: str = "key"
    ) -> "dict[str, Node]":
        """A mapping's values under the valid keys that were meant. A null counts as left out."""
        found: dict[str, Node] = {}
        keys: dict[str, Node] = {}
        for key, value in self.pairs():
            if ":" in key.text() and value.is_empty:
                raise key.error(f"{quote(key.text())} needs a space after its colon.")
            name = key.choice(valid, what)
            if name in keys:
                raise key.repeats(keys[name], name)
            keys[name] = key
            if not value.is_null or name == "name":
                found[name] = replace(value, key=name)
        for name in required:
            if name not in found:
                raise self.error(f"'{name}' is missing. Add '{name}: ...'.")
        return found

    def get(self, name: str) -> "Node | None":
        """One value of a mapping, before it is known which other keys are valid."""
        return next((value for key, value in self.pairs() if fold(key.text()) == fold(name)), None)

    def repeats(self, earlier: "Node", word: str) -> InputError:
        lines = f", on line {earlier.line} and line {self.line}" if self.line else ""
        return self.error(f"{quote(word)} is given twice{lines}. Keep one.")

    def check_format_version(self) -> None:
        """Refuse a mapping from a later release, before its new keys look like mistakes."""
        version = self.get("format_version")
        if version is not None:
            check_format(version.integer(1, 10**9), version.place)

    def read_file(self) -> str:
        """The text of the file that this value names, relative to the document."""
        name = self.text()
        try:
            return self.sources.read(name)
        except InputError as error:
            raise self.error(str(error)) from None
