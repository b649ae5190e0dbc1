"""The `powers` study: when to spend a guard, and what each power is worth."""
