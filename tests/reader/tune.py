"""Trains the reader's networks further, after a small change to the corpus: tune.py EXAMPLES.jsonl FOLDER.

The vocabulary stays. The networks' own readings of the variants stand in for the teacher's, so that they keep what it taught.
"""
import os, random, struct, sys

import numpy
import torch

from train import CLASSES, EPOCHS, INPUTS, MAX_CLASSES, NAMES, UNITS, UNKNOWN, Network
from train import batches, languages_of, load, pretrained, save, similar_words, train, vocabulary

LAST_EPOCHS = 14


@torch.no_grad()
def restore(path):
    """The reverse of `save`."""
    with open(path, "rb") as file:
        _, count, scale, recurrent_scale = struct.unpack("<IIff", file.read(16))
        take = lambda form, *shape: torch.tensor(numpy.fromfile(file, form, numpy.prod(shape)).reshape(shape)).float()
        weights, gates = {}, 4 * UNITS
        for suffix in ("l0", "l0_reverse"):
            weights[f"lstm.weight_ih_{suffix}"] = take("<f4", INPUTS, gates).T
            weights[f"lstm.bias_ih_{suffix}"], weights[f"lstm.bias_hh_{suffix}"] = take("<f4", gates), torch.zeros(gates)
            weights[f"lstm.weight_hh_{suffix}"] = take("<i2", UNITS, gates).T * recurrent_scale
        weights["output.weight"] = take("<f4", 2 * UNITS, MAX_CLASSES).T[:CLASSES]
        weights["output.bias"] = take("<f4", MAX_CLASSES)[:CLASSES]
        network = Network(take("i1", count, INPUTS) * scale)
    network.load_state_dict({**network.state_dict(), **weights})
    return network


@torch.no_grad()
def readings(networks, replies, numbers):
    """Each reply with the mean of the networks' readings. None gives the class that stands for two."""
    lessons = [
        ([[numbers.get(token, UNKNOWN) for token in clause] for clause in reply], torch.full((len(reply),), place))
        for place, reply in enumerate(replies)
    ]
    taught = []
    for tokens, spans, places in batches(lessons):
        likely = sum(network.eval()(tokens, spans, len(places)).softmax(1) for network in networks) / len(networks)
        places, sizes = places.unique_consecutive(return_counts=True)
        taught += zip([replies[place] for place in places], torch.nn.functional.pad(likely, (0, 1)).split(sizes.tolist()))
    return taught


def main(path, folder):
    random.seed(1), torch.manual_seed(1)
    examples = load(path)
    words, counts = vocabulary(examples)
    similar, languages = similar_words(words, counts, pretrained(words, counts)), languages_of(examples)
    with open(os.path.join(folder, "tokens.txt")) as file:
        numbers = {token: number for number, token in enumerate(file.read().split("\n"))}
    networks = {path: restore(path) for path in (os.path.join(folder, name + ".bin") for name in NAMES)}
    variants = [language.reworded(similar) for language in languages for _ in language.examples]
    taught = readings(networks.values(), variants, numbers)
    for path, network in networks.items():
        train(network.train(), examples, languages, taught, similar, numbers, range(EPOCHS - LAST_EPOCHS, EPOCHS))
        save(network, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
