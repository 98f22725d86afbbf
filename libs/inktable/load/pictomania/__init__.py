"""The tables and scripts with which the load generator plays Pictomania."""
