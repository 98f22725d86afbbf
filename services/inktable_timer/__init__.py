"""The timer service: deadlines and absent players. It knows no game's rules."""
