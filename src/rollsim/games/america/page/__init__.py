"""The board that `rollsim serve` shows for Rolling America, and its sheet editor."""
