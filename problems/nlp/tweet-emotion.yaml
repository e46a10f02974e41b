format: 1
name: tweet-emotion
title: Tweets, by emotion
kind: miscellaneous
texts: TweetEval's split of tweets that crowd workers labelled for Mohammad and others.
notes:
  - The tweets hold swearing.
citation: |
  @inproceedings{barbieri2020,
    author = {Barbieri, Francesco and Camacho-Collados, Jose and Espinosa-Anke, Luis and Neves, Leonardo},
    title = {{TweetEval}: Unified Benchmark and Comparative Evaluation for Tweet Classification},
    booktitle = {Findings of EMNLP},
    year = {2020},
  }
  @inproceedings{mohammad2018,
    author = {Mohammad, Saif and Bravo-Marquez, Felipe and Salameh, Mohammad and Kiritchenko, Svetlana},
    title = {{SemEval}-2018 Task 1: Affect in Tweets},
    booktitle = {Proceedings of the 12th International Workshop on Semantic Evaluation},
    pages = {1--17}, year = {2018},
  }

task:
  description: Say which emotion the writer of a tweet expresses.

include: _shared.yaml
metric: macro-f1
totals: {classes: 4, train: 3257, dev: 374, test: 1421}
codes: {0: anger, 1: joy, 2: optimism, 3: sadness}

works:
  - {from: train, labels: train-labels, split: train, steps: [use: lines]}
  - {from: dev, labels: dev-labels, split: dev, steps: [use: lines]}
  - {from: test, labels: test-labels, split: test, steps: [use: lines]}

published:
  - source: Barbieri et al. (2020), on the leaderboard of github.com/cardiffnlp/tweeteval
    difference: The dev split could be used for tuning.
    scores:
      SVM: 64.7
      fastText: 65.2
      RoBERTa-base: 76.1
      RoBERTa, retrained on tweets: 78.5

sources:
  train:
    title: TweetEval
    licence: TweetEval adds no terms, but those of the original task and of Twitter may apply
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/emotion/train_text.txt
    sha256: 2c62f67aeb3eac1aea0e5a9c3d0f4bc337992581f3f858061786a1fb4d79d95e
    size: 306630
    encoding: utf-8
  train-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/emotion/train_labels.txt
    sha256: 987e767d8679e18abdf7de37a6d2bcd0a40a296ddd704e8d515cf0e3033c8d9c
    size: 6514
    encoding: ascii
  dev:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/emotion/val_text.txt
    sha256: e2e30c86b8cbb97944d6543aedc06eace3bb275cb2f381aba787b838b4f23ca5
    size: 34556
    encoding: utf-8
  dev-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/emotion/val_labels.txt
    sha256: 313730630160b7e0a6b4235b800c76683f4aeeb72d094eb69646630cd5cfe338
    size: 748
    encoding: ascii
  test:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/emotion/test_text.txt
    sha256: 7e1070f5d3e3fcece5bc73680bff9981e90d8f7b2f1009bfe7a01d059d1c6091
    size: 132523
    encoding: utf-8
  test-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/emotion/test_labels.txt
    sha256: 245072348c711961785be6d395997f97cf7fcda3effeae7805664171dc75f913
    size: 2842
    encoding: ascii
