"""From results to findings and figures, and from those to HTML, Markdown and the terminal."""
