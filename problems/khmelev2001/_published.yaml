# The figures of Khmelev and Tweedie (2001), and the problem on which `tbench replicate` repeats each experiment.
format: 1
classifier: markov

worked_example:
  alphabet: acgt
  sequence: "GATCATTGATATGTTGCTAGAACTATGAGTGTTAAAGGTGCTTGTGGTGAGTTATCAGACAGAAACGCAGAAGATGTTATTGGAAGCTTG\
    AGGAAAAGTGATCCTGGATTTACAGTGCCAAGAATTGGCCTGTATTGTGTTCTCAATGTTTTTGAGGAAGGTAGAAACTGTAAGTGATGA"
  counts: [17 5 17 14, 7 3 1 8, 20 6 8 17, 10 5 24 17]

verdicts:
  problem: federalist
  errors: {hamilton: 2 of 52, madison: 4 of 14}
  mean_margin: '0.0048'
  questioned:
    disputed: 12 to madison
    joint: 2 to madison, 1 to hamilton
  works:
    federalist_18: {verdict: madison}
    federalist_19: {verdict: hamilton, margin: '0.0007'}
    federalist_20: {verdict: madison}
  note: >-
    The paper counts 66 undisputed papers where this text has 65. Which papers are missed under leave-one-out moves with
    small changes of cleaning.

ranks:
  problem: gutenberg45
  authors: _published-authors.tsv
  leave_one_out: {counts: [288, 26, 10, 5, 9, 49], mean: '2.100', first_three: 83.72%}
  one_held_out: {counts: [33, 5, 0, 1, 2, 5], mean: '1.681', error_a_comparison: 0.687%}
  note: >-
    The paper names no titles, so our books are not all theirs, and the held-out books depend on the draw. The paper's
    counts for one book held out add up to 46 for 45 authors; its table by author gives 4 above rank 4 and a mean of 1.533.
    The error a comparison is 1 - a^(1/45), where a is the share right among 45 authors: 73.3% in the paper.

samples:
  problem: cave-of-shadows
  cross_validation: 14 of 14
  test: 5 of 6
  mean_margin: '0.0060'
  margin_deviation: '0.0028'
  missed_margins: '0.00038'

# What the paper proposes. It has no figures for these.
proposals:
  chains:
    Letters as published: markov
    Letters: markov-smoothed
    Function words: markov-smoothed:tokens=words
    Tags: markov-smoothed:tokens=pos
  drawn: [Letters, Function words, Tags]
  works: federalist
  questioned: [disputed, joint]
  problems: [genres-en, machine-text, sentiment, stance, deception, crises]
  note: >-
    The paper proposes chains over function words and over parts of speech, and gives no figures for them. Here they run
    on its Federalist papers, and on the English problems of the transfer suite. All are of order 1, none is tuned, and
    all but the published chain add 0.5 to each count. The function words are the 100 commonest training words, with one
    state for all the rest, so some words of the subject are among them.
