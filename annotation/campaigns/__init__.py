"""Crowd labelling under the consensus rule of CTPD-DL §4.1. Other apps use it through `cases`."""
