title: the transfer suite
description: Problems in five languages, tested on a genre, topic or source that was held out of training.
protocol: [across-domains, mixed-domains]
problems:
  - genres-fr
  - genres-de
  - genres-en
  - genres-ja
  - genres-zh
  - machine-text
  - sentiment
  - stance
  - deception
  - crises
