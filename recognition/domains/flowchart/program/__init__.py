"""A flowchart as a program. Labels are parsed into trees, and never run as code.

`parsing` reads one label, `steps` makes one chart a routine, `linking` finds the charts that it calls, and `machine`
runs them. docs/flowcharts.md describes the language.
"""
