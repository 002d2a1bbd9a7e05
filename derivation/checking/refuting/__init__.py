"""The half of the checker that refutes, by exact values. It shares no rule with the prover."""

from .search import Counterexample, Search

__all__ = ["Counterexample", "Search"]
