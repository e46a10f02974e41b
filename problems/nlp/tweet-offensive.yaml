format: 1
name: tweet-offensive
title: Tweets, offensive or not
kind: miscellaneous
texts: TweetEval's split of tweets that crowd workers labelled for Zampieri and others.
notes:
  - Four test tweets are also in training, and seven texts have both labels.
  - The tweets hold slurs and abuse.
citation: |
  @inproceedings{barbieri2020,
    author = {Barbieri, Francesco and Camacho-Collados, Jose and Espinosa-Anke, Luis and Neves, Leonardo},
    title = {{TweetEval}: Unified Benchmark and Comparative Evaluation for Tweet Classification},
    booktitle = {Findings of EMNLP},
    year = {2020},
  }
  @inproceedings{zampieri2019,
    author = {Zampieri, Marcos and Malmasi, Shervin and Nakov, Preslav and Rosenthal, Sara and Farra, Noura
              and Kumar, Ritesh},
    title = {{SemEval}-2019 Task 6: Identifying and Categorizing Offensive Language in Social Media ({OffensEval})},
    booktitle = {Proceedings of the 13th International Workshop on Semantic Evaluation},
    pages = {75--86}, year = {2019},
  }

task:
  description: Say whether a tweet is offensive.
  classes:
    not-offensive: It has no profanity, and attacks nobody.
    offensive: It has profanity, or insults or threatens someone, openly or by implication.

include: _shared.yaml
metric: macro-f1
totals: {classes: 2, train: 11916, dev: 1324, test: 860}
codes: {0: not-offensive, 1: offensive}

works:
  - {from: train, labels: train-labels, split: train, steps: [use: lines]}
  - {from: dev, labels: dev-labels, split: dev, steps: [use: lines]}
  - {from: test, labels: test-labels, split: test, steps: [use: lines]}

published:
  - source: Barbieri et al. (2020), on the leaderboard of github.com/cardiffnlp/tweeteval
    difference: The dev split could be used for tuning.
    scores:
      SVM: 52.3
      fastText: 73.4
      RoBERTa-base: 79.5
      RoBERTa, retrained on tweets: 80.5

sources:
  train:
    title: TweetEval
    licence: TweetEval adds no terms, but those of the original task and of Twitter may apply
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/offensive/train_text.txt
    sha256: 78a7a32e38b10af7d8970b008bf17f661c8d0a90dad145fa0fa6a944669650db
    size: 1529074
    encoding: utf-8
  train-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/offensive/train_labels.txt
    sha256: c0b7d6ebdaa4ebcf6fc557ef1e775d92eda160218a0e3b1dd48eb8234dc892a6
    size: 23832
    encoding: ascii
  dev:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/offensive/val_text.txt
    sha256: 816f36d180c35f15a5104838cb73856a0bef42043482fe738f3481b06242a55c
    size: 179188
    encoding: utf-8
  dev-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/offensive/val_labels.txt
    sha256: ed2deb776bd1c52fb8221fadd3360e32d9dfe46842d78053528126e46363a258
    size: 2648
    encoding: ascii
  test:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/offensive/test_text.txt
    sha256: 25b08c3333c26190f1023961c4508ec9aab24d4722b1a3ea7a6040724c120547
    size: 126921
    encoding: utf-8
  test-labels:
    github: cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/offensive/test_labels.txt
    sha256: 41d05a7aa0b01f5dafab21b95adb4f979cb4226c046ff315702774d10dac1605
    size: 1720
    encoding: ascii
