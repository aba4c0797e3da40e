"""From a game and the engine's entry points to native code. Only this package knows about LLVM."""
