"""Turns parts into shapes, once for the browser and for SVG. A square of a board is 100 units wide."""
