format: 1
name: news-swahili-50
title: News in Swahili, by topic, from 50 examples a class
notes:
  - >-
    This is the authors' split with 50 training articles a class, and the whole test set. Figures for the full training
    set can't be set beside it.
  - Most training articles on sport are one column of transfer rumours, and open with the same word.

task:
  description: Classify a news article in Swahili by its topic.

include: [_masakhanews.yaml, _shared.yaml]
totals: {classes: 7, train: 350, dev: 35, test: 476}

works:
  - {from: train, split: train}
  - {from: dev, split: dev}
  - {from: test, split: test}

steps:
  - table

sources:
  train:
    title: MasakhaNEWS
    licence: No terms are stated. The articles are their publishers'
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/few_shot_data/50_samples/swa/train.tsv
    sha256: 66906840a795422827e1ae5a6bfc2df6a444f2247937e6f1c40e58902a8160fd
    size: 1210159
    encoding: utf-8
  dev:
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/few_shot_data/50_samples/swa/dev.tsv
    sha256: b7e5c325452132df4d03c7d9e7d1aefae51dcb78db61756de5f8d13fa934fe3c
    size: 114899
    encoding: utf-8
  test:
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/few_shot_data/50_samples/swa/test.tsv
    sha256: 2a94f60a2fee7eec4ddbacf7c94258dd500b735984f0e8ef6d46e5d9b7011989
    size: 1738856
    encoding: utf-8
