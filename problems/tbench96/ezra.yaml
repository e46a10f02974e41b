format: 1
name: EZRA
title: Poems by Pound, Eliot and Yeats
kind: authorship
family: yeats
fidelity: partial
original: Poems by Ezra Pound, T. S. Eliot and W. B. Yeats.
texts: The same poets, in poems published by 1930. Translations and poems in French are left out.
notes:
  - Pound comes from Project Gutenberg and the others from Standard Ebooks, which quotes and spells a little differently.
  - Yeats names himself in one poem.
  - Of his 70 poems, 64 are also in WY. So the two count once in mean ranks and tests.

include: _shared.yaml
pretext: {join: true, wrap: false}

classes:
  eliot: {train: 14, test: 12}
  pound: {train: 37, test: 37}
  yeats: {train: 35, test: 35}

works:
  - from: lustra
    label: pound
    steps:
      - select:
          html: true
          headings: //h2
          id: .//a/@id
          lines: //div[@class="stanza"]/span
          drop: >-
            //span[@class="pagenum" or @class="im"] | //a[@class="fnanchor"] | //div[@class="poetryrt"]
            | //div[@class="poem"][contains(.,"Nemesianus") or contains(.,"CAID ALI")]
            | //div[@class="stanza"]/span[normalize-space()="Soirée"]
      - drop: {field: id, span: [Song_of_the_bowmen_of_shu, To-em-meis_the_unmoving_cloud]}
      - drop:
          field: id
          in:
            - A_translation
            - To_formianus_young_lady_friend
            - Dans_un_omnibus_de_londres
            - Homage_to_quintus_septimius_florentis_christianus
      - name: 'lustra-{id}'
  - from: poems1921
    label: pound
    steps:
      - select:
          html: true
          headings: //h2[starts-with(.,"MOEURS") or starts-with(.,"HUGH SELWYN") or contains(.,"TH CANTO")]
          id: .//a/@id
          lines: //div[@class="stanza"]/span
          drop: >-
            //span[@class="pagenum" or @class="im"] | //a[@class="fnanchor"] | //div[@class="poetryrt"]
            | //div[@class="poem"][contains(.,"Nemesianus") or contains(.,"CAID ALI")]
            | //div[@class="stanza"]/span[normalize-space()="Soirée"]
      - name: 'poems1921-{id}'
  - from: eliot
    label: eliot
    steps:
      - use: standard-ebooks-poems
      - drop:
          field: id
          in: [ode-1, le-directeur, melange-adultere-de-tout, lune-de-miel, dans-le-restaurant]
  - from: yeats
    label: yeats
    steps:
      - use: yeats-collections
      - take: {every: 3}
      - drop: {field: id, in: the-tower-from-oedipus-at-colonus}

steps:
  - use: lines-with-letters
  - use: odd-train-even-test
  # Otherwise Eliot would have twice as much test text as training text.
  - set: {fields: {split: train}, where: {field: name, in: the-waste-land}}
  # Accents, ligatures, ellipses and these hyphens would tell the editions apart.
  - transliterate
  - replace:
      'æ': ae
      'Æ': Ae
      'œ': oe
      'Œ': Oe
      '\b([Tt]o)-(day|night|morrow)': '\1\2'
      '[ \u00a0\u200a\u2060]*(?:…|\.{3,}) *': ' ... '

sources:
  lustra:
    title: Ezra Pound, Lustra (1916)
    licence: Public domain in the USA (Project Gutenberg); in copyright where the term is life plus 70 years
    github: GITenberg/Lustra-of-Ezra-Pound_55564/f467b4fcceb3dd73620213c7ae9869a39784ee1e/55564-h/55564-h.htm
    sha256: 9657da27b753600ce30a083e04cf9c90bf972fcf7e766a32348a70d4fd5014a2
    size: 189584
    encoding: utf-8
  poems1921:
    title: Ezra Pound, Poems 1918-21 (1921)
    licence: Public domain in the USA (Project Gutenberg); in copyright where the term is life plus 70 years
    github: GITenberg/Poems-1918-21-Including-Three-Portraits-and-Four-Cantos_51992/a4ef331501e5f97f26233861b257a841835721aa/51992-h/51992-h.htm
    sha256: ecc13041f1c62de26b142043e02dcda63f05fa941d59781b25dce65bdfb16562
    size: 178155
    encoding: utf-8
  eliot:
    title: T. S. Eliot, Poetry
    licence: Public domain in the USA; Standard Ebooks edition, CC0 1.0; in copyright where the term is life plus 70 years
    github: standardebooks/t-s-eliot_poetry/4f6989c04b22666e661c6815b4ccedc4c8b71ffb/src/epub/text/poetry.xhtml
    sha256: 333c238963f26dc04a1fe6acba160844b15483024dccf8261b71f481ab5de451
    size: 161635
    encoding: utf-8
