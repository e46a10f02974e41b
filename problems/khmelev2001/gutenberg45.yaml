format: 1
name: gutenberg45
title: 387 books by 45 authors
kind: authorship
family: gutenberg45
fidelity: partial
original: Khmelev and Tweedie's 387 Project Gutenberg texts. They give each author's number of texts, but no titles.
texts: As many texts for each author. The titles are inferred from the lowest ebook numbers, and most files are later revisions.
notes:
  - Some books are collections that contain others, which flatters leave-one-out here and probably did in the paper.
  - In 28 pairs of books, half or more of the shorter stands in the longer. `tbench audit` lists them.
  - Title pages, with the author's name, and contents and editors' matter remain. The chain drops words with a
    capital, but other classifiers can read the names. Most of Milton's Comus (19819) is its editor's.

pretext: {whole_works: true, keep_case: true, wrap: false}
protocol: leave-one-out

works:
  - from: books
    steps:
      - name: '{title} ({ebook})'
      - gutenberg:
          notes: ['{This text has been transcribed', '[Note on text', 'second experimental effort', 'Notes on the editing:', 'JTABLE ']
          tail: |-
            (?ix) ^[ \[]* (?:Typographical[ ]errors[ ]corrected | Notes[ ]on[ ]this[ ]etext | A[ ]Note[ ]on[ ]the[ ]Text$
            | Appendix:[ ]Production[ ]notes | Original[ ]Comments[ ]on[ ]the[ ]preparation
            | The[ ]following[ ]changes[ ]have[ ]been[ ]made: | Notes:\s+1\.\s+I[ ]have[ ]modernized)

sources:
  books:
    title: 387 books
    licence: Public domain in the USA (Project Gutenberg)
    table: gutenberg45-books.tsv

classes:
  Austen, Jane: {works: 8}
  Brontë, Anne: {works: 2}
  Brontë, Charlotte: {works: 4}
  Burroughs, Edgar Rice: {works: 25}
  Carroll, Lewis: {works: 6}
  Cather, Willa: {works: 5}
  Christie, Agatha: {works: 2}
  Conrad, Joseph: {works: 22}
  Cooper, James Fenimore: {works: 6}
  Crane, Stephen: {works: 2}
  Defoe, Daniel: {works: 8}
  Dickens, Charles: {works: 57}
  Doyle, Arthur Conan: {works: 20}
  Eliot, T. S.: {works: 3}
  Fielding, Henry: {works: 2}
  Fitzgerald, F. Scott: {works: 2}
  Hardy, Thomas: {works: 7}
  Hawthorne, Nathaniel: {works: 12}
  Henry, O.: {works: 8}
  Irving, Washington: {works: 7}
  James, Henry: {works: 22}
  Kilmer, Joyce: {works: 2}
  Kipling, Rudyard: {works: 14}
  Lamb, Charles: {works: 3}
  Lewis, Sinclair: {works: 2}
  London, Jack: {works: 28}
  Longfellow, Henry Wadsworth: {works: 3}
  Marlowe, Christopher: {works: 7}
  Maugham, W. Somerset: {works: 2}
  Melville, Herman: {works: 2}
  Millay, Edna St. Vincent: {works: 2}
  Milton, John: {works: 6}
  Poe, Edgar Allan: {works: 8}
  Potter, Beatrix: {works: 2}
  Shaw, Bernard: {works: 7}
  Shelley, Mary Wollstonecraft: {works: 2}
  Sinclair, Upton: {works: 3}
  Stoker, Bram: {works: 2}
  Swift, Jonathan: {works: 4}
  Tennyson, Alfred: {works: 3}
  Thoreau, Henry David: {works: 3}
  Trollope, Anthony: {works: 5}
  Wells, H. G.: {works: 18}
  Wharton, Edith: {works: 9}
  Wilde, Oscar: {works: 20}
