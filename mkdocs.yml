# `make docs` builds the manual as a site. Paths are from the repository's root: see scripts/manual_site.py.
site_name: tbench
site_description: A benchmark harness for text classifiers
site_dir: build/site
use_directory_urls: false
strict: true
hooks: [scripts/manual_site.py]
watch: [README.md, CHANGELOG.md, reports]

theme:
  name: material
  font: false  # The theme's own fonts would come from another host.
  palette: {primary: blue grey}
  features: [navigation.footer, navigation.sections, search.highlight]
extra_css: [docs/site.css]
extra:
  generator: false

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: {warn_unknown_params: true}
            members_order: source
            separate_signature: true
            show_root_heading: true
            show_source: false

markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      # These are GitHub's anchors, so one link serves both there and here.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

# A new suite's leaderboard is found through search until it is listed below.
not_in_nav: /reports/*/README.md
nav:
  - Home: README.md
  - Tutorials:
      - From a CSV to a table: docs/tutorial-nlp.md
      - From novels to a table: docs/tutorial-stylometry.md
  - Guides:
      - docs/own-texts.md
      - docs/audit.md
      - docs/classifiers.md
      - docs/features.md
      - docs/language-models.md
      - docs/experiments.md
      - docs/domains.md
      - Make tables for a paper: docs/tables.md
      - docs/explain.md
      - docs/attribution.md
      - Take a method to a paper: docs/study.md
      - docs/offline-and-clusters.md
  - Reference:
      - docs/reference.md
      - docs/python.md
      - docs/plugin-contract.md
      - docs/reading-rules.md
      - docs/pretext.md
      - docs/statistics.md
      - docs/error-rates.md
      - docs/built-ins.md
      - docs/ensemble.md
      - The problems:
          - All suites: docs/problems.md
          - docs/problems-tbench96.md
          - docs/problems-aaac.md
          - docs/problems-authors.md
          - docs/problems-khmelev2001.md
          - docs/problems-nlp.md
          - docs/problems-transfer.md
      - The built-ins' scores:
          - Across suites: reports/README.md
          - tbench96: reports/tbench96/README.md
          - aaac: reports/aaac/README.md
          - authors: reports/authors/README.md
          - nlp: reports/nlp/README.md
          - transfer: reports/transfer/README.md
          - The replication: reports/replication.md
      - docs/spec-format.md
      - docs/result-format.md
      - docs/limits.md
      - docs/speed.md
      - docs/architecture.md
      - CHANGELOG.md
  - docs/glossary.md
