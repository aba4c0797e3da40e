"""From core Python to LLVM IR, by running the program on types instead of values.

`docs/architecture.md` explains the method. `module.lower` is the way in.
"""
