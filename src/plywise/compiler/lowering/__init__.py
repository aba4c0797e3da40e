"""From core Python to LLVM IR, by running the program on types instead of values.

`docs/compiler-internals.md` explains the method. `module.lower` is the way in.
"""
