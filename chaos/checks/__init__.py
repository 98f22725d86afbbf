"""What the chaos run checks once the games have ended."""
