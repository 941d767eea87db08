"""What a netlist computes: truth tables, formulas and simulation."""
