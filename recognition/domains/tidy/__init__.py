"""The tidy drawing of a diagram of nodes and arrows.

`layout.lay_out` places true shapes, routes and type where the ink was, and `scene.scene_of` turns that
into a display list. A layout is measured in pixels at a fixed size of type, whatever the ink's units,
and its points are complex numbers x + iy.
"""
