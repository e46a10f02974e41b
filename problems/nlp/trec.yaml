format: 1
name: trec
title: Questions, by the type of their answer
kind: subject
texts: Tokenised questions, with the six coarse labels that Li and Roth gave them.
notes:
  - Ten test questions are also in training.
  - ABBR has only nine test questions.
citation: |
  @inproceedings{li2002,
    author = {Li, Xin and Roth, Dan},
    title = {Learning Question Classifiers},
    booktitle = {Proceedings of the 19th International Conference on Computational Linguistics},
    year = {2002},
  }

task:
  description: Classify a question by the type of answer that it asks for.
  classes:
    ABBR: It asks for an abbreviation, or for what one stands for.
    DESC: It asks for a definition, a description, a manner or a reason.
    ENTY: It asks for a thing, such as an animal, a colour, a food, a product, an event or a term.
    HUM: It asks for a person, a group or an organisation, or who someone is.
    LOC: It asks for a place, such as a city, a country or a mountain.
    NUM: It asks for a number, such as a count, a date, a distance or a sum of money.

include: _shared.yaml
totals: {classes: 6, train: 5452, test: 500}

works:
  - {from: train, split: train}
  - {from: test, split: test}

steps:
  - match: '^(?P<label>[A-Z]+):\S+ (?P<text>.+)$'

published:
  - source: Kim (2014), as quoted in the README of github.com/baaesh/CNN-sentence-classification-pytorch
    difference: A tenth of the training set decided when to stop.
    scores:
      CNN-rand: 91.2
      CNN-non-static (word2vec): 93.6
  - source: Harvard NLP's rerun of Kim (2014), in the README of github.com/harvardnlp/sent-conv-torch
    difference: A tenth of the training set decided when to stop.
    scores:
      CNN-rand, Torch rerun: 88.2
      CNN-non-static (word2vec), Torch rerun: 92.8

sources:
  train:
    title: TREC question classification
    licence: No terms are stated for the data. The copy is Harvard NLP's, whose repository is under the MIT licence
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/raw/TREC.train
    sha256: 9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3
    size: 335858
    encoding: cp1252
  test:
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/raw/TREC.test
    sha256: 033f22c028c2bbba9ca682f68ffe204dc1aa6e1cf35dd6207f2d4ca67f0d0e8e
    size: 23354
    encoding: ascii
