"""The errors that reach a user, each with its exit status."""


class RollsimError(Exception):
    """Something that stops the work and is explained by its message alone."""

    exit_status = 1
    table: object = None  # where it happened, if a game in play is to blame


class InputError(RollsimError):
    """A file, option or argument that cannot be used as it stands."""

    exit_status = 2


class PolicyError(RollsimError):
    """A policy failed to compile, raised an exception or made an illegal move."""


class StoredCodeError(RollsimError):
    """Going on would run code that was read from an output folder, and nobody has allowed that."""


class MissingModelError(InputError):
    """No model covers these rules. Whoever knows the user's file adds the `train` command."""
