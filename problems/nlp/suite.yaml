title: the nlp suite
description: Standard sets for text classification, with their texts as published.
problems:
  - trec
  - sst2
  - mr
  - subj
  - banking77
  - clinc150
  - r8
  - sms-spam
  - tweet-emotion
  - tweet-irony
  - tweet-offensive
  - news-yoruba
  - news-swahili-50
  - news-amharic-50
