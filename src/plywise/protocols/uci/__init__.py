"""The Universal Chess Interface."""

from plywise.protocols.uci.session import Session

__all__ = ["Session"]
