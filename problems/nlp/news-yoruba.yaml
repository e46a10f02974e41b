format: 1
name: news-yoruba
title: News in Yoruba, by topic
notes:
  - The column of addresses is left out, because an address can name the site's section.
  - The audit finds nine test articles that share a long passage with another article.

task:
  description: Classify a news article in Yoruba by its topic.

include: [_masakhanews.yaml, _shared.yaml]
totals: {classes: 5, train: 1433, dev: 206, test: 411}

works:
  - {from: train, split: train}
  - {from: dev, split: dev}
  - {from: test, split: test}

steps:
  - table

sources:
  train:
    title: MasakhaNEWS
    licence: No terms are stated. The articles are their publishers'
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/data/yor/train.tsv
    sha256: 1f00b8d500cc771c1756221d76544c0589ca806bb7c4570c64fcf3be524dae34
    size: 3784546
    encoding: utf-8
  dev:
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/data/yor/dev.tsv
    sha256: 60bae7b98606a123becd9b5a8e958e350a3439f26e65f540ea5ed35343b03c89
    size: 516641
    encoding: utf-8
  test:
    github: masakhane-io/masakhane-news/819be052e79e0a600e0ed4a7356594681cb5c4f3/data/yor/test.tsv
    sha256: 4645271b425351ea3ae88d763dff46303aa6aaaf7b28caa6c4508f07141c35e9
    size: 1069692
    encoding: utf-8
