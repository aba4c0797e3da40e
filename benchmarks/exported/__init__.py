"""Exported players, in Node and through C."""
