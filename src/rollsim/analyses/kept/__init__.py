"""The key `keep`: tables with a row for each game, round or decision."""
