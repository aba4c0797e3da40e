"""Five games, each in the habits of another kind of programmer. None is written with the compiler in mind."""
