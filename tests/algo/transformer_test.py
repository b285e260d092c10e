"""Compares examples/transformer with the same model in NumPy."""
import os
import subprocess
import unittest

import numpy as np

VOCABULARY, CONTEXT, WIDTH, HEADS, LAYERS = 256, 64, 64, 4, 2


def uniform(count, seed):
    """The floats in [0, 1) of a stream of Philox4x32-10, as docs/algorithms.md lays it out."""
    blocks = np.arange(count // 4, dtype=np.uint64)
    words = [blocks, *np.zeros((3, len(blocks)), np.uint64)]
    low, half = np.uint64(0xFFFFFFFF), np.uint64(32)
    for turn in range(10):
        left, right = words[0] * np.uint64(0xD2511F53), words[2] * np.uint64(0xCD9E8D57)
        keys = np.uint64((seed + turn * 0x9E3779B9) % 2**32), np.uint64(turn * 0xBB67AE85 % 2**32)
        words = [right >> half ^ words[1] ^ keys[0], right & low, left >> half ^ words[3] ^ keys[1], left & low]
    return (np.stack(words, 1).ravel() >> np.uint64(8)) / 2**24


def softmax(x):
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def predict(weights, tokens):
    def take(rows, columns):
        nonlocal weights
        taken, weights = np.split(weights, [rows * columns])
        return taken.reshape(rows, columns)

    def normalise(x):
        scaled = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return scaled * (1 + take(1, WIDTH)) + take(1, WIDTH)

    def dense(x, outputs):
        return x @ take(outputs, x.shape[1]).T + take(1, outputs)

    length = len(tokens)
    words = take(VOCABULARY, WIDTH)
    x = words[tokens] + take(CONTEXT, WIDTH)[:length]
    for _ in range(LAYERS):
        q, k, v = dense(normalise(x), 3 * WIDTH).reshape(length, 3, HEADS, -1).transpose(1, 2, 0, 3)
        scores = np.where(np.tri(length), q @ k.transpose(0, 2, 1) / np.sqrt(WIDTH // HEADS), -np.inf)
        x = x + dense((softmax(scores) @ v).transpose(1, 0, 2).reshape(length, WIDTH), WIDTH)
        y = dense(normalise(x), 4 * WIDTH)
        x = x + dense(y / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (y + 0.044715 * y**3))), WIDTH)
    return softmax(normalise(x)[-1] @ words.T)


class Example(unittest.TestCase):
    def test_each_byte_and_its_probability(self):
        weights = uniform(1 << 17, 2) / 2 - 0.25
        text = "Rows and columns"
        printed = subprocess.run([os.environ["OCLET_EXAMPLE"], text], check=True, stdout=subprocess.PIPE, text=True)
        tokens = list(text.encode())
        for line in printed.stdout.splitlines():
            expected = predict(weights, tokens)
            tokens.append(int(line.split()[0]))
            self.assertEqual(tokens[-1], expected.argmax())
            self.assertAlmostEqual(float(line.split()[1]), expected.max(), delta=1e-4)
        self.assertEqual(len(tokens), len(text) + 8)


if __name__ == "__main__":
    unittest.main()
