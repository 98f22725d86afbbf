"""A deck of words, and the judge that compares guesses with them."""
