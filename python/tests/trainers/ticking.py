"""Runs a script with a clock that gains 10 ms whenever it is read, so that it trains as much on any processor."""

import itertools
import runpy
import sys
import time

import longline  # noqa: F401 - it keeps the real clock

time.perf_counter = itertools.count(step=0.01).__next__
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
