"""The example game, as it is or with changes."""

from pathlib import Path

from tests.running import experiment_file

PIG = Path(__file__).parents[2] / "examples/pig/pig.py"


def pig_file(*changes, name="pig.py"):
    """Each change is an old text and a new one."""
    text = PIG.read_text("utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    Path(name).write_text(text, "utf-8")
    return name


def switched(faults):
    """Changes that put each statement before its place, to run if the rule `fault` has its number.

    Faults that show only in play share a file, as each new file takes a second to compile.
    """
    changes = []
    for number, (place, statement, *_) in enumerate(faults):
        rules = "decision.rules" if "decision." in place else "rules"
        # The lines of an earlier fault are indented further, so they are never taken for a place.
        old = f"\n    {place}"
        changes += old, f"\n    if {rules}.fault == {number}:\n        {statement}{old}"
    return changes


def line_of(text, name="pig.py"):
    whole = Path(name).read_text("utf-8")
    return whole[: whole.index(text)].count("\n") + 1


def pig_experiment(**keys):
    return experiment_file(**{"game": "pig.py", "policies": ["hold_at", "random"]} | keys)
