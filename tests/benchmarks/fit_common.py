"""Finds the directions that the encoder takes out of every vector, and rewrites `common.npy`.

    python -m tests.benchmarks.fit_common

Stored vectors depend on them, so give the encoder a new name afterwards, and fit the ranker and relevance again.
"""

import random

import numpy as np

from steadfact_models import Encoder, ModelStore
from steadfact_models.encoder import COMMON
from training.histories import read_histories

LANGUAGES = ("en", "zh")
MESSAGES_A_LANGUAGE = 2_000


def main():
    plain = Encoder(ModelStore(), common=np.zeros((Encoder.dimensions, 0), np.float32))
    histories, means = read_histories("taught"), []
    for language in LANGUAGES:
        texts = [message.text for history in histories if history.language == language for message in history.messages]
        means.append(plain.encode(random.Random(0).sample(texts, MESSAGES_A_LANGUAGE)).mean(axis=0))
    np.save(COMMON, np.linalg.qr(np.transpose(means))[0])


if __name__ == "__main__":
    main()
