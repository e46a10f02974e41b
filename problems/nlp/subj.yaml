format: 1
name: subj
title: Sentences from film reviews and from plot summaries
kind: miscellaneous
texts: Sentences in lower case. Pang and Lee took each label from the site on which they found the text.
notes:
  - The ten folds are dealt by seed, since none were published.
  - Most of the subjective texts are also in mr. A few plot summaries repeat much of another.
family: film-reviews
citation: |
  @inproceedings{pang2004,
    author = {Pang, Bo and Lee, Lillian},
    title = {A Sentimental Education: Sentiment Analysis Using Subjectivity Summarization Based on Minimum Cuts},
    booktitle = {Proceedings of the 42nd Annual Meeting of the Association for Computational Linguistics},
    pages = {271--278}, year = {2004},
    doi = {10.3115/1218955.1218990},
  }

task:
  description: Say whether a sentence about a film is subjective or objective.
  classes:
    objective: It tells what happens in the film, as a summary of the plot does.
    subjective: It gives an opinion of the film, as a review does.

include: _shared.yaml
protocol: k-fold
folds: 10

classes:
  subjective: {works: 5000}
  objective: {works: 5000}

works:
  - {from: subjective, label: subjective}
  - {from: objective, label: objective}

steps:
  - use: lines

published:
  - source: Kim (2014), as quoted in the README of github.com/baaesh/CNN-sentence-classification-pytorch
    same_protocol: false
    difference: Ten folds, but not ours.
    scores:
      CNN-rand: 89.6
      CNN-non-static (word2vec): 93.4
  - source: Harvard NLP's rerun of Kim (2014), in the README of github.com/harvardnlp/sent-conv-torch
    same_protocol: false
    difference: Ten folds, but not ours.
    scores:
      CNN-rand, Torch rerun: 89.2
      CNN-non-static (word2vec), Torch rerun: 93.4
  - source: Wang and Manning (2012), table 2
    same_protocol: false
    difference: Ten folds, but not ours.
    scores:
      Multinomial naive Bayes, bigrams: 93.6
      SVM, bigrams: 91.7
      NBSVM, bigrams: 93.2

sources:
  subjective:
    title: Subjectivity data set
    licence: No terms are stated for the data. The copy is Harvard NLP's, whose repository is under the MIT licence
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/raw/subj.subjective
    sha256: 73a2dcf8dc3cbcc7f068a70ef9f021c86b2a8e4dac81566b7fd015b3e938f2c5
    size: 630790
    encoding: cp1252
  objective:
    github: harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/raw/subj.objective
    sha256: 5ddc9b44dc60d64d651347fcd7bdd489b0c70661e3f768215c16eea36f51204a
    size: 669456
    encoding: ascii
