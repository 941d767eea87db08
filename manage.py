#!/usr/bin/env python
"""The checkout's name for the `sketchweb` command."""

from sketchweb.cli import main

if __name__ == "__main__":
    main()
