"""What every service needs in order to run: settings, logging, health, shutdown and embedded servers."""
