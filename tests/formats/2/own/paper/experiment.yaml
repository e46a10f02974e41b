# The trials behind this report. To run them again: tbench reproduce FOLDER
format: 1
directory: ..
trials:
- problem: essays
  classifier: markov-smoothed
  trial:
    problem:
      name: essays
      path: ../essays
      reading: {}
    setting: {}
    classifier: {name: markov-smoothed}
    seed: 0
  fingerprint: 995e38348662d323069a8322b25a884671dd25d2da39068c83e0ef559f8d73ad
  parameters: {order: '1', smoothing: '0.5', alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 29abde86190fab41237c60b989c4063bf45d104d67c9cd3bdb283232d89dcbe9
  code: c3ba6ff312afb3bc0ed679b6203c6919776643ae744b89d63ae976094a7f03d6
- problem: essays
  classifier: mine.py
  trial:
    problem:
      name: essays
      path: ../essays
      reading: {}
    setting: {}
    classifier: {name: mine.py, path: ../mine.py}
    seed: 0
  fingerprint: 995e38348662d323069a8322b25a884671dd25d2da39068c83e0ef559f8d73ad
  parameters: {}
  versions: {tbench: 0.2.0}
  predictions: 253b0c60ccbafe2bfb29c2cc5995b9091940bc6c00be2a35df03c8d718c29684
  code: a399157b586556b5c0c541218a264789cd352994482a79ebfa49cd03ce1cfe8b
- problem: essays [case kept]
  classifier: markov-smoothed
  trial:
    problem:
      name: essays
      path: ../essays
      reading: {}
    setting: {keep_case: true}
    classifier: {name: markov-smoothed}
    seed: 0
  fingerprint: 1b719027820037f78e489a266dfbf5195190931a139f498c7aad92addd0bc249
  parameters: {order: '1', smoothing: '0.5', alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 29abde86190fab41237c60b989c4063bf45d104d67c9cd3bdb283232d89dcbe9
  code: c3ba6ff312afb3bc0ed679b6203c6919776643ae744b89d63ae976094a7f03d6
- problem: reviews
  classifier: markov-smoothed
  trial:
    problem:
      name: reviews
      path: ../reviews.csv
      reading: {}
    setting: {}
    classifier: {name: markov-smoothed}
    seed: 0
  fingerprint: ab26b72bbfa53e90239eb8d008f2dd0e361e7ab2344174c890f0f309eabedb03
  parameters: {order: '1', smoothing: '0.5', alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 17dfb528886b38c47f339b4c66174fdb58fec9528de215fe23f7b0da542d4ac3
  code: c3ba6ff312afb3bc0ed679b6203c6919776643ae744b89d63ae976094a7f03d6
- problem: reviews
  classifier: mine.py
  trial:
    problem:
      name: reviews
      path: ../reviews.csv
      reading: {}
    setting: {}
    classifier: {name: mine.py, path: ../mine.py}
    seed: 0
  fingerprint: ab26b72bbfa53e90239eb8d008f2dd0e361e7ab2344174c890f0f309eabedb03
  parameters: {}
  versions: {tbench: 0.2.0}
  predictions: 4d437f6d3774f631563f1347dcd1b06fe75db61c2ecce373bbb2462bb781ee3f
  code: a399157b586556b5c0c541218a264789cd352994482a79ebfa49cd03ce1cfe8b
- problem: reviews [whole works]
  classifier: markov-smoothed
  trial:
    problem:
      name: reviews
      path: ../reviews.csv
      reading: {}
    setting: {whole_works: true}
    classifier:
      name: markov-smoothed
      tuning:
      - - order
        - ['1', '2']
    seed: 0
  fingerprint: f43fd72dfdcf53acb4028ca82ed4f514b24c46bd163fa47475e7bd3e489cbdf3
  parameters: {order: '1', smoothing: '0.5', alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: b160cc89b966f542e8720db5ad0371e45eb2159d219f77a5e82a2b651def9769
  code: 7c7637e31f03634d5bd36956923b6cfa333354ab40dc3eb009a6880ecbdd8843
