"""A report as data, and its forms: HTML, Markdown, the terminal and CSV files."""
