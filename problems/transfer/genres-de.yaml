format: 2
name: genres-de
title: German playwrights, in comedy and tragedy
kind: authorship
notes:
  - Verse and prose are mixed, over nearly two centuries. Characters still say each other's names.
  - Spelling follows the edition, and Tieck's is old.
  - The audit finds nothing.

task:
  description: Say who wrote this passage of a German play.
  classes:
    goethe: Johann Wolfgang von Goethe
    hebbel: Friedrich Hebbel
    hofmannsthal: Hugo von Hofmannsthal
    kleist: Heinrich von Kleist
    lessing: Gotthold Ephraim Lessing
    tieck: Ludwig Tieck

include: [_shared.yaml, ../authors/_dracor.yaml]
totals: {classes: 6, works: 24}

works:
  - from: files
    steps:
      - use: speeches
      - replace: {'’': "'", '[–—]': '-', '[«»„“”"›‹]': ''}  # These follow the edition.
      - use: middle

sources:
  files:
    title: GerDraCor
    licence: CC0 1.0. The digital sources of most of the plays are under CC BY 3.0
    table: genres-de.tsv
    encoding: utf-8
