"""The site's figures. Every formula in them is taken from a checked chain.

Nothing is imported here, so that a page waits only for the chains that its own figures use.
"""
