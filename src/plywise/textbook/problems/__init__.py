"""Presents typed-in trees and games to the algorithms as the same kind of node."""
