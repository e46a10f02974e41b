format: 2

# Each text is one case, as the recipe leaves it.
kind: miscellaneous
pretext: {normalise: false, whole_works: true, keep_case: true, wrap: false}
