format: 2
name: deception
title: Deceptive or truthful, in negative and positive reviews of hotels
texts: 15 reviews of each class in each domain for each of 20 hotels.
notes:
  - >-
    Crowd workers wrote the deceptive reviews, and the truthful ones come from review sites, so class and source can't be
    told apart. The hotels are the same throughout.
  - White space is made alike, since every truthful positive review ends in a blank.
  - The audit finds one pair of near copies, within one domain.
citation: |
  @inproceedings{ott2011,
    author = {Ott, Myle and Choi, Yejin and Cardie, Claire and Hancock, Jeffrey T.},
    title = {Finding Deceptive Opinion Spam by Any Stretch of the Imagination},
    booktitle = {Proceedings of the 49th Annual Meeting of the Association for Computational Linguistics},
    pages = {309--319}, year = {2011},
  }
  @inproceedings{ott2013,
    author = {Ott, Myle and Cardie, Claire and Hancock, Jeffrey T.},
    title = {Negative Deceptive Opinion Spam},
    booktitle = {Proceedings of NAACL-HLT},
    pages = {497--501}, year = {2013},
  }

task:
  description: Say whether this review of a hotel in Chicago is deceptive or truthful.
  classes:
    deceptive: A paid writer made it up.
    truthful: A guest posted it on a review site.

include: [_shared.yaml, _short.yaml]
totals: {classes: 2, works: 1200}

works:
  - from: reviews
    steps:
      - csv: [id, label, hotel, domain, source, text]
      - drop: {field: row, in: '1'}  # The header
      - name: 'review-{id}'
      - use: one-line
      - deduplicate: 100
      - take: {first: 15, per: [label, domain, hotel]}

sources:
  reviews:
    title: Deceptive Opinion Spam Corpus 1.4
    licence: CC BY-NC-SA 3.0. The copy is a third party's, and states no terms
    github: KiloLimaFoxtrot/Kilo_TCSS555-Project_01/fc202cf1dccab3af10691043c3239969bcac36aa/deceptive-opinion.csv
    sha256: 9441fc15e66a4ce0818e3cbb6d66f9444845f494bb3675dfe96523740a553d67
    size: 1357430
    encoding: utf-8
