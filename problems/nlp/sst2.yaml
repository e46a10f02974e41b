format: 1
name: sst2
title: Sentences from film reviews, by sentiment
kind: miscellaneous
texts: >-
  The treebank's whole sentences that are not neutral, tokenised and in lower case. Crowd workers labelled them for
  Socher and others.
notes:
  - Many papers also train on the treebank's phrases, and figures for GLUE's SST-2 are often on the dev split.
  - Most of its sentences are also in mr. Two test sentences are also in training.
family: film-reviews
citation: |
  @inproceedings{socher2013,
    author = {Socher, Richard and Perelygin, Alex and Wu, Jean and Chuang, Jason and Manning, Christopher D.
              and Ng, Andrew and Potts, Christopher},
    title = {Recursive Deep Models for Semantic Compositionality Over a Sentiment Treebank},
    booktitle = {Proceedings of the 2013 Conference on Empirical Methods in Natural Language Processing},
    pages = {1631--1642}, year = {2013},
  }

task:
  description: Say whether a sentence from a film review is negative or positive.

include: _shared.yaml
totals: {classes: 2, train: 6920, dev: 872, test: 1821}
codes: {0: negative, 1: positive}

works:
  - {from: train, split: train}
  - {from: dev, split: dev}
  - {from: test, split: test}

steps:
  - match: '^(?P<label>[01]) (?P<text>.+)$'

published:
  - source: Kim (2014), as quoted in the README of github.com/baaesh/CNN-sentence-classification-pytorch
    same_protocol: false
    difference: Trained on the treebank's labelled phrases too, and tuned on the dev split.
    scores:
      CNN-rand: 82.7
      CNN-non-static (word2vec): 87.2
  - source: Harvard NLP's rerun of Kim (2014), in the README of github.com/harvardnlp/sent-conv-torch
    same_protocol: false
    difference: Trained on the treebank's labelled phrases too, and tuned on the dev split.
    scores:
      CNN-rand, Torch rerun: 83.5
      CNN-non-static (word2vec), Torch rerun: 87.0

sources:
  train:
    title: Stanford Sentiment Treebank
    licence: No terms are stated for the data. The copy is Harvard NLP's, whose repository is under the MIT licence
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/stsa.binary.train
    sha256: 71c04bcc41291fa47454dd670df701b14ee9249156babeaac404cfe2c8d74338
    size: 738844
    encoding: utf-8
  dev:
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/stsa.binary.dev
    sha256: 02fedc82855dbdcabe82c65ed1af6c6570788eaac51073cdb35ee8c7784426d1
    size: 94400
    encoding: utf-8
  test:
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/stsa.binary.test
    sha256: 6a80dc9b9a0db2d3b37f2f809304febad31c90ab67a5b4157b7d9f881c53ef5b
    size: 193562
    encoding: utf-8
