"""Training the network that weighs the links of a circuit. docs/tracing.md describes it."""
