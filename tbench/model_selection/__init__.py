"""Split a problem's works into folds, and cut them into the cases that a classifier sees."""
