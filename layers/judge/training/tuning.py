"""Trains one task's adapters and heads. The trunk runs as it does in service, quantized and frozen."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random

import torch
from rich.progress import Progress
from torch import Tensor

from steadfact_judge.embedded.classifier import through_trunk
from steadfact_judge.embedded.tasks import Task
from steadfact_models.network import Batch, Floats, Network
from steadfact_models.prepare.transformers import Weights
from training.examples import Example
from training.student import Student

TOKENS_PER_STEP = 384
SORTED_TOGETHER = 192
"""Sorting more examples by length would pad less, but would fill a batch with one language or label."""
ADAPTER_RATE = 1e-3
HEAD_RATE = 1.5e-4
RESUMED_RATE = 0.5
WARM_UP = 0.04
MASTERED_BELOW = 0.03
REVIEW_ONE_IN = 4


class Curriculum:
    """Deals the examples out in batches. One that was mastered teaches little, so it mostly sits out."""

    def __init__(self, examples: Sequence[Example], network: Network) -> None:
        self.progress = 0.0
        self._examples = examples
        self._network = network
        self._random = Random(0)
        self._losses: dict[tuple[str, ...], float] = {}

    def __iter__(self) -> Iterator[tuple[Batch, list[Example]]]:
        due = self._due()
        while chunk := list(islice(due, SORTED_TOGETHER)):
            batches = list(self._network.batches([example.text for example in chunk], TOKENS_PER_STEP))
            self._random.shuffle(batches)
            for batch in batches:
                yield through_trunk(self._network, batch), [chunk[row] for row in batch.rows]

    def record(self, examples: Sequence[Example], losses: Sequence[float]) -> None:
        self._losses.update(zip(map(_wording, examples), losses, strict=True))

    def _due(self) -> Iterator[Example]:
        for number, example in enumerate(self._examples):
            self.progress = number / len(self._examples)
            mastered = self._losses.get(_wording(example), 1) < MASTERED_BELOW
            if not mastered or self._random.randrange(REVIEW_ONE_IN) == 0:
                yield example


def tune(
    task: Task, examples: Sequence[Example], network: Network, checkpoint: Weights, start: Mapping[str, Floats]
) -> dict[str, Floats]:
    """One pass over the examples, in about the order given, from the weights in `start` if it has any."""
    torch.manual_seed(0)
    curriculum = Curriculum(examples, network)
    student = Student(task, checkpoint, [batch for batch, _ in islice(curriculum, 16)], start)
    rate = RESUMED_RATE if start else 1
    groups = [
        {"params": list(student.adapters.values()), "lr": ADAPTER_RATE},
        *({"params": [head.weight, head.bias], "lr": HEAD_RATE} for head in student.heads),
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda _: rate * _pace(curriculum.progress))
    with Progress() as bar:
        tuning = bar.add_task(f"Tuning {task.name}", total=1)
        for batch, shown in curriculum:
            allowed = torch.tensor([[example.allows(*output) for output in task.outputs] for example in shown])
            losses = torch.stack([loss(task, logits, allowed) for logits in student(batch)])
            (losses.sum() / 16).backward()
            for group in groups:
                torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            curriculum.record(shown, losses[-1].tolist())
            bar.update(tuning, completed=curriculum.progress)
    return student.export()


def loss(task: Task, logits: Tensor, allowed: Tensor) -> Tensor:
    """For each example, the negative log of the probability given to its allowed labels, summed over questions."""
    right = logits.masked_fill(~allowed, -1e4)
    return sum(
        logits[:, columns].logsumexp(dim=1) - right[:, columns].logsumexp(dim=1)
        for columns in map(task.columns, task.questions)
    )


def _pace(progress: float) -> float:
    """The share of the full learning rate: quickly up, then steadily down."""
    return min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))


def _wording(example: Example) -> tuple[str, ...]:
    return tuple(text.lower().rstrip(".。") for text in example.texts)
