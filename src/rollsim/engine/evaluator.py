"""The one interface of whatever values a position."""

from abc import ABC, abstractmethod

import numpy as np

from rollsim.compiled.jit import Struct


class Evaluator(ABC):
    """A solved table, a network, a look-ahead or rollouts, for one game under one set of rules."""

    @abstractmethod
    def values(self, position: Struct) -> np.ndarray:
        """What each seat can expect from here.

        That is the final score in solo play, and the share of the win at a table.
        """
