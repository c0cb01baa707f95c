"""Every adapter gives the same scores on the same replies. Those that need a package skip without it."""

import asyncio
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jurat.grading.adapters.evolution import shinka_evaluator
from jurat.grading.adapters.trl import reward_function

EXAMPLES = Path(__file__).parents[3] / "examples" / "grading"
TASK = "circles-square:n=1"
SCORES = {
    "```json\n[[0.5, 0.5, 0.25]]\n```": 0.25,
    "[[0.1, 0.5, 0.10000001]]": -1,
    "[[NaN, NaN, 9]]": -1,
    '{"impossible": true}': 0,
    "": -1,
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return str(tmp_path_factory.mktemp("home"))


def read(path):
    return Path(path).read_text()


def saved(replies, folder):
    for number, reply in enumerate(replies):
        (folder / f"{number}.py").write_text(reply)
        yield str(folder / f"{number}.py")


def by_trl(replies, home, folder):
    reward = pickle.loads(pickle.dumps(reward_function(objective=True, home=home)))
    completions = [[{"role": "assistant", "content": reply}] for reply in replies]
    columns = {"prompts": [""] * len(replies), "completion_ids": [], "trainer_state": None}
    # The services outlive the thread that first needed them.
    with ThreadPoolExecutor(1) as pool:
        scores = pool.submit(reward, completions=completions, jurat_task=[TASK] * len(replies), **columns).result()
    assert reward_function(TASK, objective=True, home=home)(completions=replies, **columns) == scores
    return scores


def by_shinka(replies, home, folder):
    for path in saved(replies, folder):
        shinka_evaluator(TASK, read, home=home)(path, str(folder))
        score = json.loads(read(folder / "metrics.json"))["combined_score"]
        assert json.loads(read(folder / "correct.json"))["correct"] == (score > 0)
        yield score


def by_openevolve(replies, home, folder):
    pytest.importorskip("openevolve")
    from openevolve.config import EvaluatorConfig
    from openevolve.evaluator import Evaluator

    (folder / "evaluation.py").write_text(
        "from jurat.grading.adapters.evolution import openevolve_evaluator\n"
        f"evaluate = openevolve_evaluator({TASK!r}, lambda path: open(path).read(), home={home!r})"
    )
    evaluator = Evaluator(EvaluatorConfig(cascade_evaluation=False), str(folder / "evaluation.py"))
    return [asyncio.run(evaluator.evaluate_program(reply))["combined_score"] for reply in replies]


def by_inspect(replies, home, folder):
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput
    from inspect_ai.solver import solver

    from jurat.grading.adapters.inspect_ai import jurat_scorer

    @solver
    def replay():
        async def solve(state, generate):
            state.output = ModelOutput.from_content("replay", state.metadata["reply"])
            return state

        return solve

    samples = [Sample(input="?", target=TASK, metadata={"reply": reply}) for reply in replies]
    task = inspect_ai.Task(dataset=samples, solver=replay(), scorer=jurat_scorer(objective=True, home=home))
    [log] = inspect_ai.eval(task, model="mockllm/model", log_dir=str(folder), display="none")
    return [sample.scores["jurat_scorer"].value for sample in log.samples]


def by_verifiers(replies, home, folder):
    vf = pytest.importorskip("verifiers.v1")
    from jurat.grading.adapters.verifiers import JuratConfig, JuratTaskset

    [task] = JuratTaskset(JuratConfig(jurat_task=TASK, count=1, objective=True, home=home))
    for reply in replies:
        trace = vf.Trace.model_construct(root_reply=reply)
        asyncio.run(task.score(trace))
        yield trace.reward


@pytest.mark.parametrize("adapter", [by_trl, by_shinka, by_openevolve, by_inspect, by_verifiers])
def test_all_give_the_same_scores(adapter, home, tmp_path):
    assert list(adapter(list(SCORES), home, tmp_path)) == list(SCORES.values())


def test_a_crash_scores_no_more_than_a_wrong_answer(home, tmp_path):
    shinka_evaluator(TASK, lambda path: sys.exit(0), home=home)("program.py", str(tmp_path))
    assert json.loads(read(tmp_path / "metrics.json"))["combined_score"] == -1


@pytest.mark.slow
def test_the_shinka_example(tmp_path):
    options = ["--program_path", EXAMPLES / "packing.py", "--results_dir", "out"]
    subprocess.run([sys.executable, EXAMPLES / "with_shinka.py", *options], cwd=tmp_path, check=True)
    assert json.loads(read(tmp_path / "out" / "metrics.json"))["combined_score"] == pytest.approx(26 * 0.083)
