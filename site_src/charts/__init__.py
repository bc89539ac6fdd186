"""Charts: Altair specifications, drawn to SVG at build time."""

WIDTH, RADAR_SIZE = 324, 340  # in pixels
