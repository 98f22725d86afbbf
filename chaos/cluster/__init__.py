"""The processes that the chaos run plays on, and the links between them."""
