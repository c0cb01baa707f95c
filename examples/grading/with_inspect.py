"""inspect eval with_inspect.py --model PROVIDER/MODEL"""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample

from jurat.grading.adapters.inspect_ai import jurat_scorer


@task
def halving():
    question = r"Halve 1 ninety-nine times. Put the result in \boxed{}."
    return Task(dataset=[Sample(input=question, target="number:equals=1/2^99")], scorer=jurat_scorer())
