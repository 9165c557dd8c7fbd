"""Small neural networks."""

from ._core import Network

__all__ = ["Network"]
