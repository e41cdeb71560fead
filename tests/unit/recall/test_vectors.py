import numpy as np

from steadfact_core.recall.vectors import pack, unpack


def test_packed_vectors_keep_their_direction_and_can_be_concatenated():
    vectors = np.random.default_rng(0).normal(size=(5, 384)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    packed = pack(vectors[:2]) + pack(vectors[2:])
    assert len(packed) == 5 * 388
    assert np.allclose((unpack(packed, 384) * vectors).sum(axis=1), 1, atol=0.002)


def test_no_vectors_and_zero_vectors_survive():
    assert unpack(pack(np.empty((0, 8), np.float32)), 8).shape == (0, 8)
    assert not unpack(pack(np.zeros((1, 8), np.float32)), 8).any()
