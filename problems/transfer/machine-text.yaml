format: 2
name: machine-text
title: Human or GPT-4, in medicine, news and stories
texts: 75 texts of each class in each domain, without the opening that GPT-4 was given.
notes:
  - >-
    The source pairs each human text with GPT-4's text on the same opening. Only one of each pair is taken, so no two
    works are twins.
  - >-
    Newlines, Markdown, curly quotation marks and closing stops are removed, since they give the class away. Some of
    GPT-4's texts repeat their opening, and a few human stories have lost a blank before an apostrophe.
  - The audit finds nothing.
citation: |
  @inproceedings{bao2024,
    author = {Bao, Guangsheng and Zhao, Yanbin and Teng, Zhiyang and Yang, Linyi and Zhang, Yue},
    title = {{Fast-DetectGPT}: Efficient Zero-Shot Detection of Machine-Generated Text via Conditional Probability
             Curvature},
    booktitle = {The Twelfth International Conference on Learning Representations},
    year = {2024},
  }

task:
  description: Say whether a person or a language model wrote this text. It may begin and end in mid-sentence.
  classes:
    gpt-4: The language model GPT-4 wrote it.
    human: A person wrote it.

include: [_shared.yaml, _short.yaml]
totals: {classes: 2, works: 450}

works:
  - from: files
    label: human
    steps:
      - table: text=original
      - keep: {field: row, matches: '[13579]$'}
  - from: files
    label: gpt-4
    steps:
      - table: text=sampled
      - keep: {field: row, matches: '[02468]$'}

steps:
  - replace: {'\s+': ' '}  # Only GPT-4's texts have newlines.
  - delete: '\AQuestion: .*?Answer: |\A ?(?:\S+ ){30}'  # The opening: the question in medicine, and elsewhere 30 words.
  - replace: {'[*`]': '', '[‘’]': "'", '[“”]': '"'}
  - delete: '\W+\Z'  # The longer of two twins was cut to length, and so lost its closing stop.
  - trim

sources:
  files:
    title: Fast-DetectGPT
    licence: >-
      No terms are stated for the texts, and the repository is under the MIT licence. The human texts are from PubMedQA,
      XSum (the BBC's news) and WritingPrompts (Reddit), whose own terms may apply
    table: machine-text.tsv
    encoding: utf-8
