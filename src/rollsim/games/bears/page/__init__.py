"""The board that `rollsim serve` shows for Rolling Bears."""
