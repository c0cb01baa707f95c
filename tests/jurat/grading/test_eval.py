import json
import shlex
import sys

import pytest

import jurat
from jurat.grading import models
from jurat.grading.evaluation import Evaluation
from tests.support.mucore import write_huggingface

SOLVER = """
import pathlib, sys
prompt, asked = sys.stdin.read(), pathlib.Path("asked")
with asked.open("a") as log:
    log.write("x")
if len(asked.read_text()) == 2:
    sys.exit(3)
print('{"verdict": "admissible"}' if "lattice" in prompt else "")
"""


def test_a_run_resumes_and_is_scored_again(cli, tmp_path):
    (tmp_path / "solver.py").write_text(SOLVER)
    command = ["--command", shlex.join([sys.executable, "solver.py"]), "--name", "<b>yes</b>", "--jobs", 1]
    run = ["eval", "lattice-claims", "--count", 6, *command, "--json"]
    first = cli(*run)
    assert (first.status, len(first.results), first.summary["not_scored"]) == (20, 5, 1)
    assert "status 3" in first.err
    second = cli(*run)
    assert (second.status, len((tmp_path / "asked").read_text())) == (0, 7)
    [row] = second.summary["rates"]
    assert row["certified"]["count"] + row["refuted"]["count"] == row["replies"] == 6
    assert row["refuted"]["interval"][0] < row["refuted"]["rate"] <= row["refuted"]["interval"][1]
    assert cli("eval", "lattice-claims", "--rescore", "--json").summary == second.summary

    cut = {"task": "lattice-claims:seed=1", "model": "cut", "reply": '{"verdict": "adm', "truncated": True}
    (tmp_path / "saved.jsonl").write_text(f"{second.out}\n{json.dumps(cut)}\nnonsense\n")
    offline = cli("eval", "lattice-claims", "--replies", "saved.jsonl", "--json")
    assert [line["outcome"] for line in offline.results] == [*(line["outcome"] for line in second.results), "truncated"]
    assert offline.status == 20
    assert "line 10" in offline.err

    assert cli("report", "--out", "site").status == 0
    assert "&lt;b&gt;yes&lt;/b&gt;" in (tmp_path / "site" / "index.html").read_text()


@pytest.mark.slow
def test_commands_that_never_end(cli):
    endless = cli("eval", "unit-fractions", "--count", 1, "--command", "yes", "--json")
    assert [line["outcome"] for line in endless.results] == ["truncated"]
    silent = cli("eval", "unit-fractions", "--count", 1, "--command", "sleep 100", "--timeout", 1, "--json")
    assert (silent.status, silent.results) == (20, [])


@pytest.mark.parametrize("options", [[], ["--command", "no-such-program"], ["--model", "baseline/x"]])
def test_wrong_calls(cli, options):
    assert cli("eval", "matmul", *options).status == 2


def test_a_provider_of_inspect(client):
    pytest.importorskip("inspect_ai")
    from inspect_ai.model import ModelAPI, ModelOutput, modelapi

    script = iter([('{"impossible": true}', "stop"), ('{"u": [[1,', "max_tokens")])

    @modelapi(name="scripted")
    class Scripted(ModelAPI):
        async def generate(self, input, tools, tool_choice, config):
            if (step := next(script, None)) is None:
                raise OSError("the line is down")
            return ModelOutput.from_content("scripted", *step)

    evaluation = Evaluation(client.session)
    evaluation.run(models.named("scripted/model", client.session.home, 10, 60), jurat.tasks("matmul", 3), 1)
    assert [note["outcome"] for note in evaluation.notes] == ["declined", "truncated"]
    assert evaluation.errors.total() == 1
    with pytest.raises(jurat.InputError):
        models.named("no-such-provider/model", client.session.home, 10, 60)


def test_a_mucore_model_has_each_reply_attested(cli, tmp_path):
    model = write_huggingface(tmp_path / "tiny", max_position_embeddings=2048)
    run = cli("eval", "unit-fractions", "--count", 2, "--model", f"mucore/{model}", "--max-tokens", 5, "--json")
    assert [line["reward"] for line in run.results] == [-1, -1]
    receipts = [line for line in cli("ledger", "export").results if line["kind"] == "inference"]
    assert [line["verdict"] for line in receipts] == ["CERTIFIED"] * 2
