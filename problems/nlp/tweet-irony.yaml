format: 1
name: tweet-irony
title: Tweets, ironic or not
kind: miscellaneous
texts: TweetEval's split of tweets that trained annotators labelled for Van Hee and others.
notes:
  - >-
    All 311 ironic test tweets hold #irony, #sarcasm or #not, as do 120 of the other 473 and no training or dev tweet.
    By that rule alone, the F1 of irony is 83.8. Any other protocol than the fixed one lets a classifier learn it.
  - The tweets hold swearing.
cautions:
  - Three hashtags give away most test labels to a classifier that already knows them.
citation: |
  @inproceedings{barbieri2020,
    author = {Barbieri, Francesco and Camacho-Collados, Jose and Espinosa-Anke, Luis and Neves, Leonardo},
    title = {{TweetEval}: Unified Benchmark and Comparative Evaluation for Tweet Classification},
    booktitle = {Findings of EMNLP},
    year = {2020},
  }
  @inproceedings{vanhee2018,
    author = {Van Hee, Cynthia and Lefever, Els and Hoste, V{\'e}ronique},
    title = {{SemEval}-2018 Task 3: Irony Detection in {E}nglish Tweets},
    booktitle = {Proceedings of the 12th International Workshop on Semantic Evaluation},
    pages = {39--50}, year = {2018},
  }

task:
  description: Say whether a tweet is ironic.
  classes:
    irony: It means the opposite of what it says, as sarcasm does, or tells of an ironic situation.
    non_irony: It is not ironic.

include: _shared.yaml
metric: f1:irony
totals: {classes: 2, train: 2862, dev: 955, test: 784}
codes: {0: non_irony, 1: irony}

works:
  - {from: train, labels: train-labels, split: train, steps: [use: lines]}
  - {from: dev, labels: dev-labels, split: dev, steps: [use: lines]}
  - {from: test, labels: test-labels, split: test, steps: [use: lines]}

published:
  - source: Barbieri et al. (2020), on the leaderboard of github.com/cardiffnlp/tweeteval
    difference: The dev split could be used for tuning.
    scores:
      SVM: 61.7
      fastText: 63.1
      RoBERTa-base: 59.7
      RoBERTa, retrained on tweets: 61.7

sources:
  train:
    title: TweetEval
    licence: TweetEval adds no terms, but those of the original task and of Twitter may apply
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/irony/train_text.txt
    sha256: a888125a44f7dfaa25b026318748d0e62cc9a300d20f66eafd62011a19eaea23
    size: 231594
    encoding: utf-8
  train-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/irony/train_labels.txt
    sha256: fc69e6106c0f1f433a91536e08f83c71a391d7b219f7684d42f243a8089af77d
    size: 5724
    encoding: ascii
  dev:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/irony/val_text.txt
    sha256: 8806cf3793e300a485cfae34892fc3a0a2f9a183deb06c750c6531515c83051e
    size: 76760
    encoding: utf-8
  dev-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/irony/val_labels.txt
    sha256: ccf429f63b4e8d0e7f425ca09445f7c31f7cea8a1b7c283b015b117c4002fd07
    size: 1910
    encoding: ascii
  test:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/irony/test_text.txt
    sha256: 53103da934a7308eee82f05f2a9781a8ea3e88604fdc1e02d3101108505c64be
    size: 68057
    encoding: utf-8
  test-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/irony/test_labels.txt
    sha256: 08e2095e1725e74907a380614c220204e356bb46e3e8c93deb74e83e5b15ab38
    size: 1568
    encoding: ascii
