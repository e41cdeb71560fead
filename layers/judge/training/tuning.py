"""`python -m training.tuning FOLDER TASK` trains one task's adapters and heads, from the files that `courses` wrote.

It needs only PyTorch, NumPy and that folder, so it can run on another machine. It uses a GPU where there is one, saves
a checkpoint every few minutes, and resumes from it.
"""

import argparse
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from training.student import Student

RANK = 16
RATE = 1e-3
TOKENS_PER_STEP = 1536
EARLY_HEADS_WEIGHT = 0.2
WARM_UP = 0.06
CHECKPOINT_SECONDS = 180
_SORTED_TOGETHER = 4096
_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# A processor with bfloat16 instructions multiplies several times as fast with them. One without is far slower.
_IS_HALVED = _DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Course:
    """Examples laid end to end, token by token."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as saved:
            self.arrays: dict[str, Any] = dict(saved)
        self.lengths = self.arrays["lengths"].astype(np.int64)
        self.starts = self.lengths.cumsum() - self.lengths
        names = ("ids", "second", "allowed", "weights")
        kinds = (np.int64, np.float32, np.int64, np.float32)
        self._columns = [
            torch.tensor(self.arrays[n].astype(k), device=_DEVICE) for n, k in zip(names, kinds, strict=True)
        ]
        questions = torch.tensor(self.arrays["questions"], device=_DEVICE)
        self._questions = torch.nn.functional.one_hot(questions).float()
        self._importance = torch.tensor(self.arrays["importance"], device=_DEVICE)

    def batches(self) -> Iterator[Any]:
        """In about the order given, with texts of like length together. The same each time, so a run can resume."""
        random = np.random.default_rng(0)
        for first in range(0, len(self.lengths), _SORTED_TOGETHER):
            rows = first + self.lengths[first : first + _SORTED_TOGETHER].argsort(kind="stable")
            steps = self.lengths[rows].cumsum() // TOKENS_PER_STEP
            yield from (rows[steps == step] for step in random.permutation(np.unique(steps)))

    def losses(self, student: Student, rows: Any) -> Tensor:
        """[head]: the negative log of the probability given to the allowed labels, summed over examples."""
        places = np.arange(self.lengths[rows].max())
        mask = torch.tensor(places < self.lengths[rows, None], device=_DEVICE)
        at = torch.tensor(self.starts[rows, None] + places, device=_DEVICE) * mask
        ids, second, allowed, weights = (column[at] * mask for column in self._columns)
        with torch.autocast(_DEVICE, torch.bfloat16, enabled=_IS_HALVED):
            logits = student(ids, mask.float(), second)
        allowed, weights = allowed[:, : logits.shape[2]], weights[:, : logits.shape[2]]
        is_right = (allowed[..., None] >> torch.arange(logits.shape[3], device=_DEVICE)) & 1
        powers = logits.clamp(-30, 30).exp()
        surprise = (powers @ self._questions).log() - ((powers * is_right) @ self._questions + 1e-30).log()
        return (surprise @ self._importance * weights).sum(dim=(1, 2))


def tune(
    folder: Path, task: str, *, start: Path | None = None, rank: int = RANK, rate: float = RATE, seed: int = 0
) -> dict[str, Any]:
    """`start` holds weights to go on from."""
    torch.manual_seed(seed)
    course = Course(folder / f"{task}-taught.npz")
    student, batches = (
        Student(_base(folder), course.arrays, rank, dict(np.load(start)) if start else {}),
        list(course.batches()),
    )
    optimizer = torch.optim.AdamW(student.trained.values(), rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    checkpoint = folder / f"{task}-{course.arrays['digest']}-{rank}-{rate}-{seed}{'-on' if start else ''}.checkpoint"
    done, saved_at = _resume(checkpoint, student, optimizer), time.monotonic()
    importance = torch.tensor([EARLY_HEADS_WEIGHT] * (len(student.stages) - 1) + [1], device=_DEVICE)
    for step, rows in enumerate(batches[done:], start=done + 1):
        progress = step / (len(batches) + 1)
        optimizer.param_groups[0]["lr"] = rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        (course.losses(student, rows) @ importance / 64).backward()
        torch.nn.utils.clip_grad_norm_(student.trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS or step == len(batches):
            _save(checkpoint, {"step": step, "trained": student.trained, "optimizer": optimizer.state_dict()})
            saved_at = time.monotonic()
            print(f"{task}: step {step} of {len(batches)}", flush=True)
    print(f"{task}: each head's loss on the tuning part is {_loss(student, Course(folder / f'{task}-tuning.npz'))}")
    return {name: matrix.detach().half().cpu().numpy() for name, matrix in student.trained.items()}


def _base(folder: Path) -> dict[str, Tensor]:
    arrays: dict[str, Any] = {}
    for file in folder.glob("base-*.npz"):
        with np.load(file) as saved:
            arrays |= saved
    scaled = {name: array * arrays.get(f"{name}.scale", 1) for name, array in arrays.items()}
    base = {name: torch.tensor(array, dtype=torch.float32, device=_DEVICE) for name, array in scaled.items()}
    return {
        name: each.bfloat16() if _IS_HALVED and f"{name}.scale" in base and name != "words" else each
        for name, each in base.items()
    }


def _loss(student: Student, course: Course) -> list[float]:
    student.is_learning = False
    with torch.no_grad():
        total = torch.stack([course.losses(student, rows) for rows in course.batches()]).sum(dim=0)
    return [round(each / len(course.lengths), 4) for each in total.tolist()]


def _resume(checkpoint: Path, student: Student, optimizer: Any) -> int:
    if not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint, map_location=_DEVICE)
    for name, matrix in student.trained.items():
        matrix.data = saved["trained"][name].data
    optimizer.load_state_dict(saved["optimizer"])
    return int(saved["step"])


def _save(checkpoint: Path, state: Mapping[str, Any]) -> None:
    torch.save(state, partial := checkpoint.with_suffix(".partial"))
    partial.replace(checkpoint)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("task")
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--rank", type=int, default=RANK)
    parser.add_argument("--rate", type=float, default=RATE)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="by default, TASK-tuned.npz in the folder")
    given = parser.parse_args()
    tuned = tune(given.folder, given.task, start=given.start, rank=given.rank, rate=given.rate, seed=given.seed)
    np.savez(given.out or given.folder / f"{given.task}-tuned.npz", **tuned)
