format: 2
name: genres-zh
title: Poets of the Song dynasty, in shi and ci
kind: authorship
texts: 90 poems by each poet in each form, whole and without titles or tunes.
notes:
  - >-
    The collection has the shi in traditional characters and the ci in simplified ones, so all are simplified by OpenCC's
    table. A few variant characters still mark the form.
  - >-
    Poems that stand together often have one occasion, and mixed-domains can put them in different folds. That flatters
    its score, and so the loss.
  - The audit finds nothing.
citation: |
  @misc{chinese-poetry,
    author = {{The chinese-poetry project}},
    title = {chinese-poetry},
    howpublished = {https://github.com/chinese-poetry/chinese-poetry},
    year = {n.d.},
  }

task:
  description: Say which poet of the Song dynasty wrote this Chinese poem.
  classes:
    cao-xun: Cao Xun (曹勋)
    chao-buzhi: Chao Buzhi (晁补之)
    han-biao: Han Biao (韩淲)
    he-zhu: He Zhu (贺铸)
    huang-tingjian: Huang Tingjian (黄庭坚)
    liu-kezhuang: Liu Kezhuang (刘克庄)
    mao-pang: Mao Pang (毛滂)
    ouyang-xiu: Ouyang Xiu (欧阳修)
    shi-hao: Shi Hao (史浩)
    wu-qian: Wu Qian (吴潜)
    zhang-xiaoxiang: Zhang Xiaoxiang (张孝祥)
    zhang-yuangan: Zhang Yuangan (张元干)

include: [_shared.yaml, _simplified.yaml]
totals: {classes: 12, works: 2160}

works:
  - from: files
    steps:
      - match: '"author": "(?P<poet>[^"]+)",\s*"paragraphs": (?P<text>\[[^\]]*)\]'
      - lookup: {table: genres-zh-poets.tsv, on: [file, poet], drop_unlisted: true}
      - delete: '[\s",\[]'
      - drop: {matches: '[^\u4e00-\u9fff，。、]'}  # Chiefly poems with gaps
      - drop: {shorter_than: 120}
      - keep: {shorter_than: 600}
      - use: simplified
      - replace: {'、': '，'}
      - deduplicate: {characters: 10, per: [label, domain]}
      - take: {first: 90, per: [label, domain]}

sources:
  files:
    title: chinese-poetry
    licence: MIT. The pairs of traditional and simplified characters are OpenCC's, under Apache-2.0
    table: genres-zh.tsv
    encoding: utf-8
