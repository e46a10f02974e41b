# The trials behind this report. To run them again: tbench reproduce FOLDER
format: 2
directory: ..
trials:
- problem: essays
  classifier: mine.py
  trial:
    problem:
      name: essays
      path: ../../own/essays
      reading: {}
    setting: {}
    classifier: {name: mine.py, path: ../../own/mine.py}
    seed: 0
  fingerprint: 1b719027820037f78e489a266dfbf5195190931a139f498c7aad92addd0bc249
  parameters: {}
  versions: {tbench: 0.3.0}
  predictions: 253b0c60ccbafe2bfb29c2cc5995b9091940bc6c00be2a35df03c8d718c29684
  code: a399157b586556b5c0c541218a264789cd352994482a79ebfa49cd03ce1cfe8b
- problem: reviews
  classifier: mine.py
  trial:
    problem:
      name: reviews
      path: ../../own/reviews.csv
      reading: {}
    setting: {}
    classifier: {name: mine.py, path: ../../own/mine.py}
    seed: 0
  fingerprint: 77576ca2f60402369426822b5e0f14f358ceec4e1b885b99bd1b5740f9a6fd73
  parameters: {}
  versions: {tbench: 0.3.0}
  predictions: 4921c5874fe4fc4385f87f7bc06317f8545f39f34de5eb1c050c403744a0694f
  code: a399157b586556b5c0c541218a264789cd352994482a79ebfa49cd03ce1cfe8b
- problem: reviews [500-byte cases, case folded]
  classifier: mine.py
  trial:
    problem:
      name: reviews
      path: ../../own/reviews.csv
      reading: {}
    setting: {case_size: 500, keep_case: false}
    classifier: {name: mine.py, path: ../../own/mine.py}
    seed: 0
  fingerprint: 60d368ec674547a34fefb0936ab48a661068e4d6b6ee630b385d0c6247ea05dd
  parameters: {}
  versions: {tbench: 0.3.0}
  predictions: f4734bc6166695d716757b3f301164b9c08db0c8d13024ba8cdf94a3dad4c6f0
  code: a399157b586556b5c0c541218a264789cd352994482a79ebfa49cd03ce1cfe8b
