"""Gymnasium's vector and single env, with their forks and pickles."""
