"""The entry points of an exported program. Python never runs this code."""
