"""Runs the compiled search from Python: memory, threads, the clock, faults and the interpreter."""
