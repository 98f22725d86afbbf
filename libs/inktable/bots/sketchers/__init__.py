"""What the bots that really draw and guess share between games: a hand, a vision and a seat."""
