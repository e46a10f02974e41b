format: 2
name: genres-fr
title: French playwrights, in comedy and tragedy
kind: authorship
notes:
  - All the plays are in verse and modern spelling. Characters still say each other's names.
  - >-
    Voltaire is a century later than the rest, and the comedies of Pierre Corneille and Rotrou are mostly earlier than
    their tragedies.
  - The audit finds only a stray backslash in one of Quinault's plays, which it takes for markup.
citation: |
  @misc{fredracor,
    author = {Milling, Carsten and Fischer, Frank and G{\"o}bel, Mathias},
    title = {{French Drama Corpus} ({FreDraCor}): A {TEI P5} Version of {P}aul {F}i{\`e}vre's
             ``{T}h{\'e}{\^a}tre {C}lassique'' Corpus},
    howpublished = {https://github.com/dracor-org/fredracor},
    year = {2021},
  }

task:
  description: Say who wrote this passage of a French play in verse.
  classes:
    boursault: Edme Boursault
    corneille-pierre: Pierre Corneille
    corneille-thomas: Thomas Corneille
    quinault: Philippe Quinault
    rotrou: Jean Rotrou
    voltaire: Voltaire

include: [_shared.yaml, ../authors/_dracor.yaml]
totals: {classes: 6, works: 32}

# Look at a play before adding it: the collection holds second versions, and operas and a comedy marked as tragedies.
works:
  - from: files
    steps:
      - use: speeches
      # Apostrophes, ligatures, quotation marks and the blank before a stop follow the edition.
      - replace: {'’': "'", 'œ': oe, 'Œ': Oe, '[«»"]': '', '[^\S\n]*([?!;:])': ' \1'}
      - use: middle

sources:
  files:
    title: FreDraCor
    licence: CC BY-NC-SA 4.0
    table: genres-fr.tsv
    encoding: utf-8
