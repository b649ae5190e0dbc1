"""Reading the text of a drawn figure back, as matplotlib measures it."""

from unittest import mock

import numpy as np
from matplotlib.text import Text

from rollsim.report.plotting.figures import draw_figure


def written_in(figure):
    """Each text that is drawn, with its box in pixels from the bottom left."""
    return _draw(figure)[0]


def assert_legible(figure):
    """No text leaves the picture or touches other text."""
    found, (width, height) = _draw(figure)
    assert found
    boxes = np.array([box.extents for _, box in found])
    for (text, box), (left, bottom, right, top) in zip(found, boxes, strict=True):
        assert left >= 0 and bottom >= 0 and right <= width and top <= height, text
        # A box includes the space above and below the letters.
        slack = 0.15 * min(box.height, box.width)
        across = np.minimum(boxes[:, 2], right) - np.maximum(boxes[:, 0], left)
        upward = np.minimum(boxes[:, 3], top) - np.maximum(boxes[:, 1], bottom)
        touching = [found[n][0] for n in np.flatnonzero((across > slack) & (upward > slack))]
        assert touching == [text]


def _draw(figure):
    found, size = [], []
    draw = Text.draw

    def watched(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            found.append((text.get_text(), text.get_window_extent(renderer)))
            size[:] = renderer.width, renderer.height

    with mock.patch.object(Text, "draw", watched), mock.patch("PIL.Image.Image.save"):
        draw_figure(figure)
    return found, size
