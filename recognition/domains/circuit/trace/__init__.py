"""From the ink of wires, gates and names to nets. docs/circuit-tracing.md describes the rules."""
