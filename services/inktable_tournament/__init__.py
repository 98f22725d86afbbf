"""The tournament service: rosters, seating, rounds, rulings and standings."""
