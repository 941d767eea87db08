"""Courses in which a teacher sets exercises, and students hand in sketches that are marked. See docs/assignments.md."""
