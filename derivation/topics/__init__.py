"""The math of each page, one module a page. Importing a module checks its every step."""
