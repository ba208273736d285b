"""Tournaments, exact answers and transcripts."""
