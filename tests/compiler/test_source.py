"""Only the code that Python is running is compiled."""

import pytest
from compiler.differential import Compiled, compare
from support import write_module

from plywise.compiler.refusal import Unsupported


def test_function_without_a_file():
    with pytest.raises(Unsupported, match="not available"):
        Compiled(eval("lambda a: a"))


def test_file_edited_after_loading(tmp_path):
    module = write_module(tmp_path, "def double(a):\n    return a * 2\n")
    (tmp_path / "rules.py").write_text("def double(a):\n    return a * 20\n")
    with pytest.raises(Unsupported, match="no longer holds"):
        Compiled(module.double)


def test_lambdas_closures_and_private_names(tmp_path):
    source = """
        class Box:
            __hidden = 4

            @classmethod
            def read(cls):
                return cls.__hidden

        def adder(step):
            return lambda a: a + step + Box.read()
    """
    assert compare(write_module(tmp_path, source).adder(3))
