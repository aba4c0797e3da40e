"""Pictures of a search.

`folding` picks what to show, as a `Figure`. The terminal and DOT take that as it is. For SVG and TikZ,
`layout` places it and `scene` turns it into shapes, so the two look alike.
"""
