"""The gateway: the only public door. It knows no game's rules."""
