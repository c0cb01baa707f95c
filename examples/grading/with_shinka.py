"""python with_shinka.py --program_path packing.py --results_dir results"""

import argparse
import runpy

from jurat.grading.adapters.evolution import shinka_evaluator

# This trusts the program. Run it in a sandbox if you do not, and return only its data.
evaluate = shinka_evaluator("circles-square:n=26", lambda path: runpy.run_path(path)["construct"]())

parser = argparse.ArgumentParser()
parser.add_argument("--program_path", required=True)
parser.add_argument("--results_dir", required=True)
evaluate(**vars(parser.parse_args()))
