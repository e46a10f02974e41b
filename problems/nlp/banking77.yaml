format: 1
name: banking77
title: Questions to a bank, by intent
kind: subject
texts: Customers' questions, labelled by PolyAI.
notes:
  - A class has 40 test questions, and from 35 to 187 for training.
  - Six test questions are also in training, but for white space. The audit finds 138 that repeat much of one.
citation: |
  @inproceedings{casanueva2020,
    author = {Casanueva, I{\~n}igo and Tem{\v{c}}inas, Tadas and Gerz, Daniela and Henderson, Matthew
              and Vuli{\'c}, Ivan},
    title = {Efficient Intent Detection with Dual Sentence Encoders},
    booktitle = {Proceedings of the 2nd Workshop on Natural Language Processing for Conversational AI},
    pages = {38--45}, year = {2020},
    doi = {10.18653/v1/2020.nlp4convai-1.5},
  }

task:
  description: Classify a customer's question to an online bank by what it is about.
  classes:
    atm_support: Which cash machines take the card.
    beneficiary_not_allowed: A transfer to a certain recipient is not allowed.
    card_acceptance: Where the card can be used.
    card_arrival: A card that was ordered has not come yet.
    card_delivery_estimate: How long a card takes to be delivered.
    card_linking: Adding a card to the app.
    card_swallowed: A cash machine has kept the card.
    country_support: In which countries the service is offered.
    exchange_via_app: Changing money from one currency to another in the app.
    extra_charge_on_statement: A small charge on the statement that the customer can't explain.
    fiat_currency_support: Which currencies can be held and exchanged.
    get_physical_card: Getting the PIN of a new card.
    getting_spare_card: Getting a further card.
    order_physical_card: Ordering a physical card, and what that costs.
    receiving_money: Being paid by someone else.
    supported_cards_and_currencies: Which cards and currencies can be used to add money.
    topping_up_by_card: Adding money to the account with a card.
    transfer_into_account: Adding money to the account by bank transfer.
    verify_top_up: Verifying the card with which money is added.

include: _shared.yaml
totals: {classes: 77, train: 10003, test: 3080}
columns: text=text,label=category

works:
  - {from: train, split: train}
  - {from: test, split: test}

steps:
  - table

published:
  - source: Casanueva et al. (2020), table 3, as quoted in github.com/turbobeest/modelspec
    scores:
      BERT, fine-tuned: 93.66
      USE + ConveRT: 93.36

sources:
  train:
    title: Banking77
    licence: CC BY 4.0
    github: PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/train.csv
    sha256: b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b
    size: 839073
    encoding: utf-8
  test:
    github: PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/test.csv
    sha256: d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d
    size: 239961
    encoding: utf-8
