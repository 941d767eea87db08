"""The tidy drawing of a netlist."""
