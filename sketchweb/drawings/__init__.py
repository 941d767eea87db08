"""Drawings: their logs of edits, their sockets, their results and their API."""
