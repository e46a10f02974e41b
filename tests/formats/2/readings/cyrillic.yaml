# Also allowed: title, kind, texts, notes, protocol, and steps that clean the texts. See docs/spec-format.md.
# The counts of works are checked on each reading. Remove them if the texts will change.
format: 1
name: cyrillic
sources:
  texts: {path: cyrillic, layout: true}
works:
- {from: texts}
duplicates: drop
pretext: {keep_case: false, wrap: true, join: false, whole_works: false, normalise: true}
classes:
  Ashdown: {works: 2}
  Brightwell: {works: 2}
