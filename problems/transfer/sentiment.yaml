format: 2
name: sentiment
title: Sentiment, in reviews of films, phones and restaurants
texts: The 1,000 labelled sentences of each domain, less 21 repeats in all.
notes:
  - Sentences of one review may stand together, and mixed-domains can put them in different folds.
  - The audit finds one pair of near copies, both about phones.
citation: |
  @inproceedings{kotzias2015,
    author = {Kotzias, Dimitrios and Denil, Misha and de Freitas, Nando and Smyth, Padhraic},
    title = {From Group to Individual Labels Using Deep Features},
    booktitle = {Proceedings of the 21st ACM SIGKDD International Conference on Knowledge Discovery and Data Mining},
    pages = {597--606}, year = {2015},
  }

task:
  description: Say whether this sentence from a review is negative or positive.
  classes:
    negative: The writer dislikes what is reviewed.
    positive: The writer likes what is reviewed.

include: [_shared.yaml, _short.yaml]
totals: {classes: 2, works: 2979}
codes: {0: negative, 1: positive}

works:
  - from: files
    steps:
      - match: '^(?P<text>.*)\t(?P<label>[01])$'
      - trim
      - deduplicate: 1000

sources:
  files:
    title: Sentiment Labelled Sentences
    licence: CC BY 4.0. The copy is in Microsoft's ML-Server-Python-Samples, which has those terms
    table: sentiment.tsv
    encoding: utf-8
