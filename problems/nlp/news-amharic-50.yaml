format: 1
name: news-amharic-50
title: News in Amharic, by topic, from 50 examples a class
notes:
  - >-
    This is the authors' split with 50 training articles a class, and the whole test set. Figures for the full training
    set can't be set beside it.
  - Three test articles are also in training.

task:
  description: Classify a news article in Amharic by its topic.

include: [_masakhanews.yaml, _shared.yaml]
totals: {classes: 4, train: 200, dev: 20, test: 376}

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
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/few_shot_data/50_samples/amh/train.tsv
    sha256: d795f48aafaac522a658665335562f9547caacbe1b3b2d26eaa27296cecc5ac8
    size: 1097902
    encoding: utf-8
  dev:
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/few_shot_data/50_samples/amh/dev.tsv
    sha256: a6578193f0a7910c2114348a537e03ada8c7904b2529eee3139f1964e04e1302
    size: 111993
    encoding: utf-8
  test:
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/few_shot_data/50_samples/amh/test.tsv
    sha256: 294c69a55c6c7dbd0079a3bffb21baa9d3c6f34f42b45baf3cf16c32f0c6adb7
    size: 2203914
    encoding: utf-8
