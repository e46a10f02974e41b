format: 1
name: WY
title: W. B. Yeats, to 1914 and from 1916
kind: chronology
family: yeats
fidelity: partial
original: Poems that W. B. Yeats wrote up to 1914, and from 1916.
texts: The same poet and dates, labelled by collection, and ending with The Tower (1928).
notes:
  - The 29 poems left out for a doubtful date are model-labelled, and were not checked against a reference.
  - Of its 184 poems, 64 are also in EZRA. So the two count once in mean ranks and tests.

include: _shared.yaml
pretext: {join: true, wrap: false}

classes:
  early: {train: 67, test: 66}
  late: {train: 26, test: 25}

works:
  - from: yeats
    label: early
    steps:
      - use: yeats-collections
      - set:
          fields: {label: late}
          where: {field: id, matches: '^(?:the-wild-swans-at-coole|michael-robartes-and-the-dancer|the-tower)-'}
      - drop:
          field: id
          in:
            # Early, but printed as rewritten in the 1920s
            - the-rose-cuchulains-fight-with-the-sea
            - the-rose-the-sorrow-of-love
            - the-rose-the-countess-cathleen-in-paradise
            - the-rose-the-lamentation-of-the-old-pensioner
            - the-rose-the-dedication-to-a-book-of-stories-selected-from-the-irish-novelists
            # In a late collection, but perhaps written before 1916
            - the-wild-swans-at-coole-the-collar-bone-of-a-hare
            - the-wild-swans-at-coole-a-song
            - the-wild-swans-at-coole-to-a-young-girl
            - the-wild-swans-at-coole-the-scholars
            - the-wild-swans-at-coole-lines-written-in-dejection
            - the-wild-swans-at-coole-the-dawn
            - the-wild-swans-at-coole-on-woman
            - the-wild-swans-at-coole-the-fisherman
            - the-wild-swans-at-coole-the-hawk
            - the-wild-swans-at-coole-memory
            - the-wild-swans-at-coole-her-praise
            - the-wild-swans-at-coole-the-people
            - the-wild-swans-at-coole-his-phoenix
            - the-wild-swans-at-coole-a-thought-from-propertius
            - the-wild-swans-at-coole-broken-dreams
            - the-wild-swans-at-coole-a-deep-sworn-vow
            - the-wild-swans-at-coole-presences
            - the-wild-swans-at-coole-the-balloon-of-the-mind
            - the-wild-swans-at-coole-to-a-squirrel-at-kyle-na-gno
            - the-wild-swans-at-coole-on-being-asked-for-a-war-poem
            - the-wild-swans-at-coole-upon-a-dying-lady
            - the-wild-swans-at-coole-ego-dominus-tuus
            - michael-robartes-and-the-dancer-a-meditation-in-time-of-war
            - the-tower-the-new-faces
      - use: lines-with-letters
      - use: odd-train-even-test
