"""Trains one task's adapters and heads. The trunk runs as it does in service, quantized and frozen."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import torch
from rich.progress import track
from torch import Tensor

from steadfact_judge.embedded.classifier import through_trunk
from steadfact_judge.embedded.tasks import Task
from steadfact_models.network import Batch, Floats, Network
from steadfact_models.prepare.transformers import Weights
from training.examples import Example
from training.student import Student

TOKENS_PER_STEP = 448
SORTED_TOGETHER = 256
"""Sorting more examples by length would pad less, but would fill a batch with one language or label."""
ADAPTER_RATE = 1e-3
HEAD_RATE = 1e-4
SCREEN_RATE = 6e-4
WARM_UP = 0.06


def tune(task: Task, examples: Sequence[Example], network: Network, checkpoint: Weights) -> dict[str, Floats]:
    """One pass over the examples, in about the order given."""
    torch.manual_seed(0)
    student = Student(task, checkpoint, [batch for batch, _ in islice(_batches(examples, network), 16)])
    groups = [
        {"params": list(student.adapters.values()), "lr": ADAPTER_RATE},
        {"params": [student.head.weight, student.head.bias], "lr": HEAD_RATE},
        {"params": [student.screen.weight, student.screen.bias], "lr": SCREEN_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    steps = sum(1 for _ in _embedded(examples, network))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP))
    )
    for batch, shown in track(_batches(examples, network), f"Tuning {task.name}", total=steps):
        allowed = torch.tensor([[example.allows(*output) for output in task.outputs] for example in shown])
        head, screen = student(batch)
        (loss(task, head, allowed) + loss(task, screen, allowed)).mul(steps / len(examples)).backward()
        for group in groups:
            torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return student.export()


def loss(task: Task, logits: Tensor, allowed: Tensor) -> Tensor:
    """The negative log of the probability given to the allowed labels, summed over questions and examples."""
    right = logits.masked_fill(~allowed, -1e4)
    return sum(
        (logits[:, columns].logsumexp(dim=1) - right[:, columns].logsumexp(dim=1)).sum()
        for columns in map(task.columns, task.questions)
    )


def _batches(examples: Sequence[Example], network: Network) -> Iterator[tuple[Batch, list[Example]]]:
    return ((through_trunk(network, batch), shown) for batch, shown in _embedded(examples, network))


def _embedded(examples: Sequence[Example], network: Network) -> Iterator[tuple[Batch, list[Example]]]:
    for start in range(0, len(examples), SORTED_TOGETHER):
        chunk = examples[start : start + SORTED_TOGETHER]
        batches = list(network.batches([example.text for example in chunk], TOKENS_PER_STEP))
        Random(start).shuffle(batches)
        yield from ((batch, [chunk[row] for row in batch.rows]) for batch in batches)
