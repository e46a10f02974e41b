format: 1
name: r8
title: Reuters stories, by topic
kind: subject
texts: >-
  Cardoso-Cachopo's eight classes of David Lewis's Reuters-21578, reduced to the letters a to z. Staff of Reuters and
  Carnegie Group labelled them.
notes:
  - Of 2,189 test stories, 1,779 are earn or acq and 10 are grain.
  - Four test stories are also in training, and four texts have two labels.
  - The audit finds 60 test stories that repeat much of a training story.
citation: |
  @phdthesis{cardoso2007,
    author = {Cardoso-Cachopo, Ana},
    title = {Improving Methods for Single-label Text Categorization},
    school = {Instituto Superior T{\'e}cnico, Lisbon},
    year = {2007},
  }

task:
  description: Classify a Reuters newswire story by its economic topic.
  classes:
    acq: Mergers and acquisitions of companies.
    crude: Crude oil.
    earn: A company's earnings, dividends or forecasts of earnings.
    grain: Grain crops, such as wheat and maize.
    interest: Interest rates.
    money-fx: Money markets and foreign exchange.
    ship: Shipping and ports.
    trade: International trade, such as tariffs and balances of trade.

include: _shared.yaml
totals: {classes: 8, train: 5485, test: 2189}
columns: label=1,text=2
no_header: true

works:
  - {from: train, split: train}
  - {from: test, split: test}

steps:
  - table

published:
  - source: Yao, Mao and Luo (2019), table 2
    same_protocol: false
    difference: Stop words, and words that occur fewer than five times, were removed.
    scores:
      TF-IDF + logistic regression: 93.74
  - source: Yao, Mao and Luo (2019), table 2
    same_protocol: false
    difference: Stop words, and words that occur fewer than five times, were removed. A mean of ten runs.
    scores:
      fastText: 96.13
  - source: Yao, Mao and Luo (2019), table 2
    same_protocol: false
    difference: >-
      Stop words, and words that occur fewer than five times, were removed. A mean of ten runs, by a model that sees the
      test texts without their labels.
    scores:
      Text GCN: 97.07

sources:
  train:
    title: R8, as copied by Yao, Mao and Luo
    licence: No terms are stated. Use it only for research
    github: yao8839836/text_gcn/962223652e9bb164ac2d83cd09fc7b8845ce860b/data/R8/train.txt
    sha256: 3ed60c905aaa95b96c3fc4afb6d14ad2e20106c59c5b9dda950dcb3075eecfbe
    size: 3354423
    encoding: ascii
  test:
    github: yao8839836/text_gcn/962223652e9bb164ac2d83cd09fc7b8845ce860b/data/R8/test.txt
    sha256: 2ba368c42e6808bc3dc68b8f7879eb07a2810ed137f0b304e2213b689677e561
    size: 1195260
    encoding: ascii
