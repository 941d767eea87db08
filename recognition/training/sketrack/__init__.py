"""Training and evaluation of SKETRACK's stages."""
