title: the authors suite
description: Novels, plays and poems in 19 languages, by author.
problems:
  - novels-en
  - novels-fr
  - novels-de
  - novels-cs
  - novels-hu
  - novels-no
  - novels-pt
  - novels-ro
  - novels-sl
  - novels-es
  - novels-sr
  - novels-sv
  - novels-uk
  - drama-grc
  - drama-la
  - drama-ru
  - prose-ja
  - prose-ar
  - sonnets-es
  - ci-zh
# The ensemble was designed on these, so design new methods on them too, and keep the other ten for the last test.
dev: [novels-en, novels-fr, novels-de, novels-cs, novels-hu, novels-es, drama-grc, drama-la, drama-ru, ci-zh]
