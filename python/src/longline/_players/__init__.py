"""Networks and functions that play."""
