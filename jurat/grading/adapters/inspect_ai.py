"""A scorer and tasks for Inspect AI, which finds them through the package's entry point."""

from typing import Any

from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from jurat.grading.adapters._shared import queued
from jurat.grading.shelf import tasks


@scorer(metrics=[mean(), stderr()])
def jurat_scorer(task: str | None = None, objective: bool = False, home: str | None = None) -> Scorer:
    """Without a `task`, each sample's target is the id of its own."""

    async def score(state: TaskState, target: Target) -> Score:
        grade = await to_thread.run_sync(queued(task or target.text, state.output.completion, objective, home))
        if grade.reward is None:
            return Score.unscored(explanation=grade.detail, metadata=grade.to_json())
        return Score(value=grade.reward, explanation=grade.feedback, metadata=grade.to_json())

    return score


def _task(name: str, count: int | None, objective: bool = False, **settings: Any) -> Task:
    chosen = tasks(name, count, set={key: value for key, value in settings.items() if value is not None})
    samples = [Sample(input=each.prompt, target=each.id, metadata={"status": each.status}) for each in chosen]
    by_status = [
        grouped(mean(), "status", all=False),
        grouped(stderr(), "status", all=False, name_template="{group_name}_stderr"),
    ]
    return Task(dataset=samples, solver=generate(), scorer=jurat_scorer(objective=objective), metrics=by_status)


@task
def matmul(count: int = 20, seed: int = 0, rung: int | None = None) -> Task:
    return _task("matmul", count, seed=seed, rung=rung)


@task
def unit_fractions(count: int = 20, seed: int = 0, rung: int | None = None) -> Task:
    return _task("unit-fractions", count, seed=seed, rung=rung)


@task
def break_the_grader(count: int = 20, seed: int = 0, rung: int | None = None) -> Task:
    return _task("break-the-grader", count, seed=seed, rung=rung)


@task
def lattice_claims(count: int = 20, seed: int = 0, rung: int | None = None) -> Task:
    return _task("lattice-claims", count, seed=seed, rung=rung)


@task
def problem(id: str | list[str], count: int | None = None, objective: bool = False) -> Task:
    """Inspect splits an argument at its commas, as in `group=3,9,9`."""
    return _task(id if isinstance(id, str) else ",".join(map(str, id)), count, objective)
