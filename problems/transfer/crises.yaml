format: 2
name: crises
title: Tweets by their kind of information, in six disasters
kind: subject
texts: Up to 60 tweets of each class in each disaster, and at least 30, without links, users' names or marks of retweets.
notes:
  - Crowd workers gave the labels.
  - Retellings of one headline and HTML entities remain, and not every tweet is in English.
  - >-
    The audit finds 27 pairs of near copies. Each lies within one domain, so only mixed-domains can gain by them. It
    also finds the hashtag #reliefph in 7% of the tweets about donations, and in hardly any other.
citation: |
  @inproceedings{olteanu2015,
    author = {Olteanu, Alexandra and Vieweg, Sarah and Castillo, Carlos},
    title = {What to Expect When the Unexpected Happens: Social Media Communications Across Crises},
    booktitle = {Proceedings of the 18th ACM Conference on Computer Supported Cooperative Work and Social Computing},
    pages = {994--1009}, year = {2015},
    doi = {10.1145/2675133.2675242},
  }

task:
  description: Say what kind of information this tweet about a disaster gives.
  classes:
    affected: People who are dead, hurt, missing, found or displaced.
    caution: Warnings and advice.
    donations: Donations and volunteering, whether asked for or offered.
    infrastructure: Buildings, roads and services that are damaged, closed or restored.
    sympathy: Sympathy, prayers and support.

include: [_shared.yaml, _short.yaml]
totals: {classes: 5, works: 1682}
codes:
  Affected individuals: affected
  Caution and advice: caution
  Donations and volunteering: donations
  Infrastructure and utilities: infrastructure
  Sympathy and support: sympathy

works:
  - from: files
    steps:
      - table: text=2,label=4
      - keep: {field: label, matches: '^(Affected|Caution|Donations|Infrastructure|Sympathy) '}
      - delete: ['\bRT @\w+:?', '\bhttp\S*']
      - replace: {'@\w+': '@user'}
      - use: one-line
      - deduplicate: 30
      - take: {first: 60, per: [label, domain]}

sources:
  files:
    title: CrisisLexT26
    licence: MIT. Twitter's terms may apply
    table: crises.tsv
    encoding: utf-8
