- id: derivation-check
  name: derivation check
  description: Check the steps of Markdown, LaTeX and notebook files.
  entry: derivation check
  language: python
  files: (?i)\.(md|markdown|tex|ipynb)$
