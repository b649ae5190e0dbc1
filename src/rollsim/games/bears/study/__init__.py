"""The balance study of Rolling Bears: rule sets side by side, with a verdict on each question."""
