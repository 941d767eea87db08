"""Training and measuring CTPD-DL: random chains, a simulated hand, the trainer and the paper's experiments."""
