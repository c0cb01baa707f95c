"""python with_trl.py"""

from datasets import Dataset
from trl import GRPOTrainer

import jurat
from jurat.grading.adapters.trl import reward_function

tasks = jurat.tasks("unit-fractions", 1000)
data = Dataset.from_list([{"prompt": [{"role": "user", "content": t.prompt}], "jurat_task": t.id} for t in tasks])
GRPOTrainer("HuggingFaceTB/SmolLM2-135M-Instruct", reward_funcs=reward_function(), train_dataset=data).train()
