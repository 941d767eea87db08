"""CTPD-DL (Zeng, Dong and Xu): corners, tangent points and clean geometry, one stroke at a time.

In order: `trace`, `straw`, `contexts`, `sequence` or `image`, `corners`, `merge`, `fit`. `detector` runs them
all. Only the contexts, the networks and the detector need torch.
"""
