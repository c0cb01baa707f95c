"""openevolve-run packing.py with_openevolve.py"""

import runpy

from jurat.grading.adapters.evolution import openevolve_evaluator


def run(program_path):
    # This trusts the program. Run it in a sandbox if you do not, and return only its data.
    return runpy.run_path(program_path)["construct"]()


evaluate = openevolve_evaluator("circles-square:n=26", run)
