format: 1
name: sms-spam
title: Text messages, spam or not
kind: miscellaneous
texts: Messages that Almeida and others gathered, and labelled mostly by the collection that each came from.
notes:
  - The file has no split. The first 30% are for training, which fits the figures quoted from the paper.
  - 210 test messages are also in training, and others differ from one in only a few words.
  - HTML entities such as &amp; are in 6% of ham and hardly any spam, which tells of the collections and not the messages.
  - Some messages hold phone numbers or sexual content.
citation: |
  @inproceedings{almeida2011,
    author = {Almeida, Tiago A. and G{\'o}mez Hidalgo, Jos{\'e} Mar{\'i}a and Yamakami, Akebo},
    title = {Contributions to the Study of {SMS} Spam Filtering: New Collection and Results},
    booktitle = {Proceedings of the 11th ACM Symposium on Document Engineering},
    pages = {259--262}, year = {2011},
    doi = {10.1145/2034691.2034742},
  }

task:
  description: Say whether a text message is spam.
  classes:
    ham: An ordinary message, which is not spam.
    spam: An unsolicited message sent in bulk, such as an advertisement or a scam.

include: _shared.yaml
columns: label=1,text=2
no_header: true

classes:
  ham: {train: 1436, test: 3391}
  spam: {train: 238, test: 509}

works:
  - from: sms
    split: test
    steps:
      - table
      - set: {fields: {split: train}, where: {field: row, span: [1, 1674]}}

sources:
  sms:
    title: SMS Spam Collection, as copied by Kevin Markham
    licence: No terms are stated in this copy. The UCI repository gives CC BY 4.0
    github: justmarkham/pycon-2016-tutorial/5339710562cc46c4a32a369d63f1e8751a18a54e/data/sms.tsv
    sha256: 7d039a24a6083ed9ef0f806ebad56bbb976e3aeb8de05669173bfdc4996c239d
    size: 477907
    encoding: utf-8
