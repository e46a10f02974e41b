format: 2
name: stance
title: The stance of tweets, on four targets
texts: "120 tweets of each class on each target, from all three of TweetEval's splits, without the collectors' mark #SemST."
notes:
  - >-
    The targets are abortion, atheism, feminism and Hillary Clinton. A tweet does not say which is its own, so little can
    carry over. Climate change is left out, since only 26 tweets are against it.
  - Some of the tweets are abusive.
  - The audit finds 20 pairs of near copies. Each lies within one domain, so only mixed-domains can gain by them.
citation: |
  @inproceedings{barbieri2020,
    author = {Barbieri, Francesco and Camacho-Collados, Jose and Espinosa-Anke, Luis and Neves, Leonardo},
    title = {{TweetEval}: Unified Benchmark and Comparative Evaluation for Tweet Classification},
    booktitle = {Findings of EMNLP},
    year = {2020},
  }
  @inproceedings{mohammad2016,
    author = {Mohammad, Saif and Kiritchenko, Svetlana and Sobhani, Parinaz and Zhu, Xiaodan and Cherry, Colin},
    title = {{SemEval}-2016 Task 6: Detecting Stance in Tweets},
    booktitle = {Proceedings of the 10th International Workshop on Semantic Evaluation},
    pages = {31--41}, year = {2016},
  }

task:
  description: >-
    Say what stance this tweet takes on its target, which is one of legal abortion, atheism, the feminist movement and
    Hillary Clinton.
  classes:
    against: The writer opposes the target.
    favor: The writer supports the target.
    none: The tweet shows neither.

include: [_shared.yaml, _short.yaml]
totals: {classes: 3, works: 1440}
codes: {0: none, 1: against, 2: favor}

works:
  - from: tweets
    labels: labels
    steps:
      - match: '^.+$'

steps:
  - delete: '#SemST'
  - trim
  - deduplicate: {characters: 40, per: domain}
  - take: {first: 120, per: [label, domain]}

# The two tables list their files in the same order.
sources:
  tweets:
    title: TweetEval
    licence: TweetEval adds no terms, but those of the original task and of Twitter may apply
    table: stance.tsv
    encoding: utf-8
  labels:
    table: stance-labels.tsv
    encoding: utf-8
