format: 2
name: genres-en
title: Authors in English, in fiction and non-fiction
kind: authorship
family: gutenberg45
texts: 30,000 bytes from the middle of each book, without notes or headings.
notes:
  - All 32 books are also in gutenberg45, so the two problems are one family.
  - >-
    The non-fiction is travel, memoir and argument, and quotes other writers. Both of Doyle's are about spiritualism.
    Defoe is much earlier than the rest.
  - The audit finds nothing.
cautions:
  - The domains, fiction and non-fiction, are model-labelled.
citation: |
  @misc{gutenberg,
    author = {{Project Gutenberg}},
    title = {Project {G}utenberg},
    howpublished = {https://www.gutenberg.org, in GITenberg's copies},
    year = {n.d.},
  }

task:
  description: Say who wrote this passage of a book in English.
  classes:
    conrad: Joseph Conrad
    defoe: Daniel Defoe
    dickens: Charles Dickens
    doyle: Arthur Conan Doyle
    london: Jack London
    trollope: Anthony Trollope
    wells: H. G. Wells
    wilde: Oscar Wilde

include: _shared.yaml
totals: {classes: 8, works: 32}

works:
  - from: files
    steps:
      - gutenberg
      - replace: {'(?<=\S)[^\S\n]*\n(?=[^\S\n]*\S)': ' '}  # The width of the lines tells the editions apart.
      - delete:
          - '\[[^\[\]\n]*\]|\{[^{}\n]*\}'  # Notes
          - '^[^a-z\n]*$'  # Headings
      - replace: {'[‘’“”"]': "'", ' *(?:--+|—+) *': ' - ', '\.(?: ?\.){2,}': '...'}  # These follow the typist.
      - use: middle

sources:
  files:
    title: 32 books
    licence: Public domain in the USA (Project Gutenberg)
    table: genres-en.tsv
