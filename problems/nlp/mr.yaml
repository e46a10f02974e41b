format: 1
name: mr
title: Snippets from film reviews, by sentiment
kind: miscellaneous
texts: Snippets in lower case. Pang and Lee took each label from the review's mark on Rotten Tomatoes.
notes:
  - The ten folds are dealt by seed, since none were published.
  - It shares texts with sst2 and subj. A few snippets are not in English.
family: film-reviews
citation: |
  @inproceedings{pang2005,
    author = {Pang, Bo and Lee, Lillian},
    title = {Seeing Stars: Exploiting Class Relationships for Sentiment Categorization with Respect to Rating Scales},
    booktitle = {Proceedings of the 43rd Annual Meeting of the Association for Computational Linguistics},
    pages = {115--124}, year = {2005},
    doi = {10.3115/1219840.1219855},
  }

task:
  description: Say whether a snippet comes from a negative or a positive review of a film.

include: _shared.yaml
protocol: k-fold
folds: 10

classes:
  negative: {works: 5331}
  positive: {works: 5331}

works:
  - {from: negative, label: negative}
  - {from: positive, label: positive}

steps:
  - use: lines

published:
  - source: Kim (2014), as quoted in the README of github.com/baaesh/CNN-sentence-classification-pytorch
    same_protocol: false
    difference: Ten folds, but not ours.
    scores:
      CNN-rand: 76.1
      CNN-non-static (word2vec): 81.5
  - source: Harvard NLP's rerun of Kim (2014), in the README of github.com/harvardnlp/sent-conv-torch
    same_protocol: false
    difference: Ten folds, but not ours.
    scores:
      CNN-rand, Torch rerun: 75.9
      CNN-non-static (word2vec), Torch rerun: 81.3
  - source: Wang and Manning (2012), table 2
    same_protocol: false
    difference: Ten folds, but not ours.
    scores:
      Multinomial naive Bayes, bigrams: 79.0
      SVM, bigrams: 77.7
      NBSVM, bigrams: 79.4

sources:
  negative:
    title: Sentence polarity data set
    licence: No terms are stated for the data. The copy is Harvard NLP's, whose repository is under the MIT licence
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/raw/rt-polarity.neg
    sha256: 4ace77d558c3714723843f1d65b60c01e3417b208180f0728808d76ad0eeeaca
    size: 612256
    encoding: cp1252
  positive:
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/raw/rt-polarity.pos
    sha256: 2da124ec187a9d5a29c9f04e91c540e02baed5af8868f550a26bd6fd4dbf8bf0
    size: 626139
    encoding: cp1252
