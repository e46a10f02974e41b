"""Find, load, identify, call and check classifiers, whether they are built in or the user's own."""
