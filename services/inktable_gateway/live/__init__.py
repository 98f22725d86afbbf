"""The live channel: sessions, their send queues, and the feeds of rooms and games that fill them."""
