"""What the chaos run does to its cluster."""
