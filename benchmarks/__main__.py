"""Every comparison with a peer, or those named: `python -m benchmarks [ga_svm forest ...]`."""

import importlib
import logging
import sys

from benchmarks.timing import show

TOPICS = "ga_svm forest garf info_gain networks attract methylation elimination bridge reading"

logging.getLogger("pybiomark").setLevel(logging.WARNING)
show(
    row
    for topic in sys.argv[1:] or TOPICS.split()
    for row in importlib.import_module(f"benchmarks.{topic}").run()
)
