# Also allowed: title, kind, texts, notes, protocol, pretext, and steps that clean the texts. See docs/spec-format.md.
# The counts of works are checked on each reading. Remove them if the texts will change.
format: 2
name: essays
sources:
  texts: {path: ../own/essays, layout: true}
works:
- {from: texts}
duplicates: drop
classes:
  Ashdown: {works: 3}
  Brightwell: {works: 3}
