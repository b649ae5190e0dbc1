"""Powers in words."""

from rollsim.compiled.jit import Struct
from rollsim.text.words import counted, listed

POWER_NAMES = ("guard", "dupe", "color change")


def powers_spent(before: Struct, after: Struct) -> str:
    return powers_text((before["left"] - after["left"]).tolist())


def powers_text(counts: list[int]) -> str:
    """Give words such as 'a guard and 2 dupes', or nothing if every count is zero."""
    return listed(
        f"a {name}" if count == 1 else counted(count, name)
        for name, count in zip(POWER_NAMES, counts, strict=True)
        if count
    )
