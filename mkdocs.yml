site_name: Why the squared loss?
site_description: Why the squared loss is the right loss, and when it is not. Every step is checked by SymPy.
# The workflow that publishes the site sets these.
site_url: !ENV [SITE_URL, null]
repo_url: !ENV [REPO_URL, null]

theme:
  name: material
  custom_dir: docs/theme
  font: false # the default comes from another host
  icon:
    logo: material/sigma
  favicon: assets/favicon.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

extra_css: [assets/site.css, assets/tables.css]
extra_javascript: [{ path: assets/site.js, defer: true }]
hooks: [docs/hooks/names.py, docs/hooks/repository.py, docs/hooks/running.py]
extra:
  # Each exercise that takes a reader's answer, with the line whose right side they are to find.
  answers:
    squared_loss.exercise_exponential: add the exponents
    solving.exercise_projection: the projection
    solving.exercise_step: expand the square
    unknown_sigma.exercise_curvature: differentiate twice
    unknown_sigma.exercise_precision: differentiate by the precision
    any_noise.exercise_weights: a square is not negative
    any_noise.exercise_offset: the weights absorb it
    bias_variance.exercise_average: variances add
    bias_variance.exercise_features: add and subtract the penalty
    why_normal.exercise_normals: expand about the mean
    why_normal.exercise_uniform: its entropy
    classification.exercise_sigmoid: factor
exclude_docs: |
  hooks/
  theme/
  snippets/
  assets/screenshot.png

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets:
      base_path: !relative $docs_dir
      check_paths: true
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

plugins:
  - search:
      # Queries are answered by docs/assets/workers/search.js; this parts the words to highlight.
      separator: '[\s\u200b]+'
  - derivation:
      package: derivation.topics
      check_links: true
  - mkdocs-jupyter:
      include: ["notebooks/*.md"]
      # It would otherwise parse every page to see whether it is a notebook.
      ignore: ["docs/*.md", "atlas/*.md", "reference/*.md", "snippets/*"]
      execute: true
      allow_errors: false
  - i18n:
      docs_structure: suffix
      reconfigure_search: false # it would drop a section that reads the same in both languages
      languages:
        - { locale: en, name: English, default: true }
        - locale: zh
          name: 简体中文
          site_name: 为什么是平方损失？
          site_description: 为什么平方损失是正确的损失，它什么时候不是。每一步都经 SymPy 检验。
          theme:
            palette:
              - toggle: { name: 切换到深色模式 }
              - toggle: { name: 切换到浅色模式 }
          nav_translations:
            Home: 首页
            Solving: 求解
            More reasons: 更多理由
            Limits: 局限
            Other losses: 其他损失
            Notebooks: 笔记本
            Tools: 工具
            Reference: 参考

nav:
  - Home: index.md
  - background.md
  - derivation.md
  - Solving:
      - solving.md
      - unknown-sigma.md
  - More reasons:
      - any-noise.md
      - bias-variance.md
      - why-normal.md
  - Limits:
      - classification.md
      - mistakes.md
      - questions.md
  - Other losses:
      - atlas/index.md
      - atlas/robust.md
      - atlas/classes.md
      - atlas/counts.md
      - atlas/variance.md
      - atlas/priors.md
      - atlas/your-own.md
  - Notebooks:
      - notebooks/real-data.md
      - notebooks/longley.md
      - notebooks/other-losses.md
  - Tools:
      - try.md
      - reference/your-notes.md
      - reference/check-your-own.md
      - reference/your-site.md
      - reference/api.md
  - Reference:
      - glossary.md
      - reference/checked.md
      - reference/speed.md
      - reference/contributing.md
