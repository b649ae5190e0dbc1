"""The coach's answers on a file's content, as `--json` gives them."""

from rollsim.coach.advice_text import advice_data
from rollsim.coach.advising import advise
from rollsim.coach.lookup import read_history
from rollsim.inputs.documents import from_python


def history_of(content):
    """Of Python data, or of a document that has been read."""
    return read_history(from_python(content))


def advice_on(content):
    return advise(history_of(content))


def advice_json(content):
    return advice_data(advice_on(content))
