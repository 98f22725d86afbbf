"""What the bots that really draw and guess share between games: drawing, looking at ink, and playing a seat."""
