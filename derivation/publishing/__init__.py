"""Chains as web pages. Only `plugin` knows MkDocs."""
