"""With this folder on PYTHONPATH, `with-verifiers` is the id of a taskset."""

from jurat.grading.adapters.verifiers import JuratConfig, JuratTaskset

__all__ = ["JuratTaskset"]

if __name__ == "__main__":
    for task in JuratTaskset(JuratConfig(jurat_task="break-the-grader:rung=3", count=2)):
        print(task.data.prompt)
