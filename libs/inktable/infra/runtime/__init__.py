"""What every service needs in order to run: settings, keys, logging, health, tasks and shutdown."""
