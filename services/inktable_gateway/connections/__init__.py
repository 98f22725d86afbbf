"""The connection layer: sockets, framing, send queues, and the scheduler that reads and writes them.

It knows nothing of rooms or games. `live/` decides what each connection may send and see.
"""
