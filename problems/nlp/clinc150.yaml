format: 1
name: clinc150
title: Requests to an assistant, by intent
kind: subject
texts: >-
  The requests that are in scope, in lower case. Crowd workers wrote each for an intent that Larson and others gave
  them.
notes:
  - The out-of-scope requests are left out, so accuracy is what the paper calls in-scope accuracy.
  - Two test requests are also in training, and four texts have two labels.
  - The audit finds 92 test requests that repeat much of a training request.
citation: |
  @inproceedings{larson2019,
    author = {Larson, Stefan and Mahendran, Anish and Peper, Joseph J. and Clarke, Christopher and Lee, Andrew
              and Hill, Parker and Kummerfeld, Jonathan K. and Leach, Kevin and Laurenzano, Michael A.
              and Tang, Lingjia and Mars, Jason},
    title = {An Evaluation Dataset for Intent Classification and Out-of-Scope Prediction},
    booktitle = {Proceedings of EMNLP-IJCNLP},
    pages = {1311--1316}, year = {2019},
    doi = {10.18653/v1/D19-1131},
  }

task:
  description: Classify a request to a virtual assistant by its intent.
  classes:
    application_status: How an application for a credit card is getting on.
    apr: A credit card's annual percentage rate.
    balance: How much money is in a bank account.
    calendar: What is on the calendar.
    cancel: Telling the assistant to stop what it is doing.
    carry_on: An airline's rules for hand luggage.
    date: What the date is, or will be.
    distance: How far away a place is, or how long it takes to get there.
    food_last: How long a food keeps.
    gas: How much fuel is left in the car.
    gas_type: Which fuel the car takes.
    how_busy: How crowded a restaurant is, or how long the wait.
    income: How much the user earns.
    insurance: What the user's insurance covers.
    last_maintenance: When the car was last serviced.
    maybe: An answer that is unsure.
    meeting_schedule: Which meetings are already planned.
    mpg: The car's fuel economy.
    'no': An answer that denies or refuses.
    order: Buying something.
    order_checks: Ordering a new chequebook.
    pto_balance: How much paid time off is left.
    pto_request: Asking for paid time off.
    pto_request_status: Whether a request for paid time off has been granted.
    pto_used: How much paid time off has been taken.
    reminder: Which reminders there are.
    reminder_update: Setting a reminder.
    repeat: Asking the assistant to say something again.
    rollover_401k: Moving a retirement plan to another account.
    routing: A bank's routing number.
    schedule_meeting: Arranging a new meeting.
    shopping_list: What is on the shopping list.
    text: Sending a text message.
    todo_list: What is on the to-do list.
    transactions: Listing recent payments.
    transfer: Moving money between accounts.
    travel_alert: Whether there are warnings about travel to a place.
    travel_notification: Telling the bank of a coming journey.
    uber: Booking a ride.
    user_name: What name the assistant has for the user.
    w2: Getting the tax form that states a year's wages.
    whisper_mode: Turning the assistant's quiet voice on or off.
    'yes': An answer that confirms or agrees.

include: _shared.yaml
totals: {classes: 150, train: 15000, dev: 3000, test: 4500}

works:
  - from: requests
    steps:
      - table: text=1,label=2
      - keep: {field: key, in: [train, val, test]}
      - set: {fields: {split: train}, where: {field: key, in: train}}
      - set: {fields: {split: dev}, where: {field: key, in: val}}
      - set: {fields: {split: test}, where: {field: key, in: test}}

published:
  - source: Larson et al. (2019), table 2 (Full, oos-train)
    same_protocol: false
    difference: >-
      Trained with the out-of-scope class too, which could be given as an answer. The dev split could be used for
      tuning.
    scores:
      fastText: 89.0
      SVM, bag of words: 91.0
      CNN (GloVe): 91.2
      BERT, fine-tuned: 96.9

sources:
  requests:
    title: CLINC150
    licence: CC BY 3.0
    github: clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data/data_full.json
    sha256: 36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0
    size: 2495390
    encoding: ascii
