"""The trainer. The package imports only `run.py`, since the rest needs the extra `train`."""
