# Also allowed: title, kind, texts, notes, protocol, pretext, and steps that clean the texts. See docs/spec-format.md.
# The counts of works are checked on each reading. Remove them if the texts will change.
format: 2
name: reviews
sources:
  texts: {path: ../own/reviews.csv, layout: true}
works:
- {from: texts}
exact_labels: true
duplicates: drop
classes:
  Ashdown: {works: 5}
  Brightwell: {works: 5}
