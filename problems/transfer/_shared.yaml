format: 2

notes:
  - >-
    Every class occurs in every domain. Classes and domains are the collection's own, unless a problem says otherwise.
    The choice of authors, works, targets and disasters, the spelling of the labels and the wording of each task are
    model-labelled. The texts are samples, cleaned afresh, so no published figure can be set beside these.

recipes:
  without-signs:
    - delete: '[*_<>\[\]†★]'  # The signs of editors, typists and OCR, which follow the edition.
    - trim

  middle:
    - use: without-signs
    - excerpt: 30000

  one-line:
    - replace: {'\s+': ' '}
    - trim
