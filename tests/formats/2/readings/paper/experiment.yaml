# The trials behind this report. To run them again: tbench reproduce FOLDER
format: 1
directory: ..
trials:
- problem: cyrillic
  classifier: letters
  trial:
    problem:
      name: cyrillic
      path: ../cyrillic
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: cafce90e6ebb4c14403fe481732f47eca67142a534b81f4b154c8b9169ba2b7d
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 68283365985720d74409777ad32f21dc347d7b0f586260f5b010912551789674
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: editions
  classifier: letters
  trial:
    problem:
      name: editions
      path: ../editions
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: 573a14b15e015c46be57fd64f1ad7df09a67143927f35daccb62a886b95cd1fb
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 0d54ba9aa6c034296805c35772ae50f60b36668dc7e5451adf59c4d5ef4528da
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: gutenberg
  classifier: letters
  trial:
    problem:
      name: gutenberg
      path: ../gutenberg
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: 1b231f04394d79454b7c54e1d41b546519a90cbc3422f439c04362f73198240c
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 989b4f08e543d690dcba1a096baabe3e5fc815d70f2387a9cbdb273c8f65e5ad
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: numbered
  classifier: letters
  trial:
    problem:
      name: numbered
      path: ../numbered
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: 239d485adfb3e64bea0b87e2116f13acbd165dcb831d6db04738e3ede5b72d91
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: eceac46dcc64504ae1cde2a3982da47a41ad47551bef8876ad0255e138a5a8fe
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: passages
  classifier: letters
  trial:
    problem:
      name: passages
      path: ../passages.csv
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: ba219a5280e578c2e4e964a56e50e444d12f7417f128cc2bf888aa501621513b
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: ddd052ed3e6450269f32be761794ef529f2c555e69fc2dbd2990ece604ce6fba
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: placeholder
  classifier: letters
  trial:
    problem:
      name: placeholder
      path: ../placeholder
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: d24953ef238ab1c34b8ec127e6e1d72953ed28dc7be661022b0c58bfba931e37
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 2c7f793fe6728345e17ff33cdf93ae19da179e22fe4be66e149f91f66c9b851f
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: several
  classifier: letters
  trial:
    problem:
      name: several
      path: ../several.csv
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: 61a2f1563c484e112ea0879c098ef3d2dd636b8a01089438f9230f2cf986dfa0
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: efcfde9c05b8c5d7d5a644d8ad9e8bbead0cd872defcd9fbe99ae56f0de25984
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: small
  classifier: letters
  trial:
    problem:
      name: small
      path: ../small
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: 5d3789f389abe6ba0f6179c1397f45acdd45f0110cdead97ce6d57103e5fb518
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: d62e3ac63d9d982de3b49d368a4a94345ad3f640660ae98b218a43f405b561d7
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: spellings
  classifier: letters
  trial:
    problem:
      name: spellings
      path: ../spellings.csv
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: 27128cc69250e9dffeff89f66e4563fe9def72f4230c61ff7ce655df7a255cde
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: b1fa097930777ca22fd87ef03f6e0e22065f8d9f902af05bd33c6823d896aefd
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: subset
  classifier: letters
  trial:
    problem:
      name: subset
      path: ../subset.csv
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: ba219a5280e578c2e4e964a56e50e444d12f7417f128cc2bf888aa501621513b
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: ddd052ed3e6450269f32be761794ef529f2c555e69fc2dbd2990ece604ce6fba
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: tei
  classifier: letters
  trial:
    problem:
      name: tei
      path: ../tei
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: dff13b3c7e38ae84ae790c2121212e06a8ca440afafa2bb7d17b87cbb71a767b
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 37bbc3695b0bba532cae749ba2e708f3e5be8b40ff7f5d3896ee9b76c67d75cc
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
- problem: unsup
  classifier: letters
  trial:
    problem:
      name: unsup
      path: ../unsup
      reading: {}
    setting: {}
    classifier: {name: letters}
    seed: 0
  fingerprint: c97b5821a5b93d4fb25cffe57342447fb21f723323b6fa394a1b3dc2f82b821f
  parameters: {smoothing: None, alphabet: '''auto''', drop_capitals: 'True', average: 'False', keep_accents: 'False'}
  versions: {tbench: 0.2.0, anyascii: 0.3.3, msgspec: 0.23.0, numpy: 2.4.6, scipy: 1.17.1}
  predictions: 156ba084b4aeb361a3ce51f63df81a660dfe6e68cab869597b2e525fdf667391
  code: bc1a287869e875354a35f05804d9364ccf42c2bdce43a191e4e9cd874d33e5ff
