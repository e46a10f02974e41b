format: 2
name: genres-ja
title: Japanese authors, in fiction and essays
kind: authorship
texts: 18,000 bytes from the middle of each work. Three essays fall just short of that.
notes:
  - >-
    The domains are classes 913 and 914 of the Nippon Decimal Classification, as Aozora Bunko's catalogue gives them. The
    line is soft: some stories are autobiographical, and one of Natsume's essays is a lecture.
  - The spelling is modern. There are no blanks between words, so a method that splits at blanks takes a paragraph for a word.
  - The audit finds nothing.
citation: |
  @misc{aozora,
    author = {{Aozora Bunko}},
    title = {Aozora Bunko},
    howpublished = {https://www.aozora.gr.jp},
    year = {n.d.},
  }

task:
  description: Say who wrote this passage of Japanese prose.
  classes:
    dazai: Dazai Osamu
    hayashi: Hayashi Fumiko
    hori: Hori Tatsuo
    miyamoto: Miyamoto Yuriko
    natsume: Natsume Soseki
    oda: Oda Sakunosuke
    okamoto-kido: Okamoto Kido
    sakaguchi: Sakaguchi Ango

include: _shared.yaml
totals: {classes: 8, works: 48}

works:
  - from: files
    steps:
      - between: {after: '^-{20,}\n[\s\S]*?^-{20,}\n', before: '^底本：'}
      - delete:
          - '※?［＃[^［］]*］'  # The typists' notes
          - '※?［＃[^［］]*］'  # Those that held another
          - '《[^》]*》|｜'  # Ruby, of which some editions have far more
          - '^\s*\d+\s*$'  # Chapters' numbers
          - '[〔〕＊×]'  # Editors' and censors' signs
      - use: without-signs
      - excerpt: 18000

sources:
  files:
    title: Aozora Bunko
    licence: Aozora Bunko's rules (https://www.aozora.gr.jp/guide/kijyunn.html). Every author died before 1956
    table: genres-ja.tsv
    encoding: cp932
