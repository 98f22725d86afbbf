"""The timer service: deadlines, ticks and absent players. It knows no game's rules."""
