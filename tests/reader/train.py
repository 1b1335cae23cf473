"""Trains one of the reader's networks: train.py EXAMPLES.jsonl OUT_FOLDER SEED. core/lstm.h has the layout of the weights.

Each token starts from its vector in a public sentence encoder, so that a word which the corpus lacks is read like the
words that it resembles.
"""
import collections, json, os, random, re, struct, sys

import numpy as np
import torch
from torch import nn

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_WORDS = "distilbert/distilbert-base-uncased"
INPUTS, UNITS, CLASSES, MAX_CLASSES, FOREIGN = 64, 64, 17, 32, 16
EPOCHS, BATCH, RATE, DROPOUT, WORD_DROPOUT = 22, 48, 4e-3, 0.25, 0.05
UNKNOWN, CONFIRM = 0, 1


def vocabulary(examples):
    """The corpus's tokens with how often each stands there, then common words that it lacks."""
    from transformers import AutoTokenizer

    native = [example for example in examples if FOREIGN not in example["classes"]]
    counts = collections.Counter(token for example in native for clause in example["tokens"] for token in clause)
    english, chinese = (AutoTokenizer.from_pretrained(name).get_vocab() for name in (ENGLISH_WORDS, ENCODER))
    common = [word for word in sorted(english, key=english.get) if re.fullmatch("[a-z]+", word)][:12000]
    common += [word for word in sorted(chinese, key=chinese.get) if re.fullmatch("[\u4e00-\u9fff]", word)][:4000]
    return list(dict.fromkeys(["<unknown>", "<confirm>", *sorted(counts), *common])), counts


def pretrained(tokens, counts, cache):
    from transformers import AutoModel, AutoTokenizer

    known = dict(np.load(cache, allow_pickle=True).item()) if os.path.exists(cache) else {}
    missing = [token for token in tokens if token not in known]
    if missing:
        tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
        for start in range(0, len(missing), 512):
            batch = tokenizer(missing[start : start + 512], return_tensors="pt", padding=True)
            with torch.no_grad():
                mask = batch["attention_mask"][..., None]
                vectors = (encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
            known.update(zip(missing[start : start + 512], vectors.numpy()))
        np.save(cache, known)
    used = np.array([known[token] for token in counts])
    _, spread, axes = np.linalg.svd(used - used.mean(0), full_matrices=False)
    reduced = (np.array([known[token] for token in tokens]) - used.mean(0)) @ axes[:INPUTS].T / np.sqrt(spread[:INPUTS])
    reduced[[token.startswith("<") for token in tokens]] = 0
    return torch.tensor(0.5 * reduced / reduced.std(), dtype=torch.float)


class Network(nn.Module):
    def __init__(self, start):
        super().__init__()
        self.start, self.learned = start, nn.Embedding.from_pretrained(torch.zeros_like(start), False, sparse=True)
        self.lstm = nn.LSTM(INPUTS, UNITS, bidirectional=True, batch_first=True)
        self.output, self.dropout = nn.Linear(2 * UNITS, CLASSES), nn.Dropout(DROPOUT)

    def forward(self, tokens, spans, count):
        # Now and then a token goes without what was learned of it, as a word outside the corpus always does.
        kept = (torch.rand(tokens.shape) > 0.15)[..., None]
        states = self.lstm(self.dropout(self.start[tokens] + self.learned(tokens) * kept))[0].reshape(-1, 2 * UNITS)
        highest = torch.full((count, 2 * UNITS), -1.0).scatter_reduce(0, spans.reshape(-1, 1).expand_as(states), states, "amax")
        return self.output(self.dropout(highest))


def encode(example, numbers):
    clauses = [[numbers.get(token, UNKNOWN) for token in clause] for clause in example["tokens"]]
    clauses[0] = [CONFIRM] * example["confirms"] + clauses[0]
    return clauses, example["classes"]


def sentences_of(example, numbers):
    """Those of its first line. A later line may take its meaning from a heading."""
    sentences = []
    for index, (clause, kind, opens) in enumerate(zip(example["tokens"], example["classes"], example["opens"])):
        if opens == "line" and index > 0 or kind == FOREIGN:
            break
        if opens != "clause":
            sentences.append(([], []))
        sentences[-1][0].append([numbers.get(token, UNKNOWN) for token in clause if token != "<line>"])
        sentences[-1][1].append(kind)
    return sentences


def spliced(pool, line):
    """A reply made of others' sentences, so that a clause is read by its own words more than by its company."""
    first, *rest = random.choices(pool, k=random.choice((1, 2, 2, 3, 3, 4)))
    clauses, classes = list(first[0]), list(first[1])
    clauses[0] = [CONFIRM] * (random.random() < 0.3) + [line] + clauses[0]
    for more, kinds in rest:
        clauses += [[line] * (random.random() < 0.2) + more[0], *more[1:]]
        classes += kinds
    return clauses, classes


def batches(examples):
    """Each holds replies of one length, so that none needs padding."""
    by_length = collections.defaultdict(list)
    for clauses, classes in random.sample(examples, len(examples)):
        by_length[sum(map(len, clauses))].append((clauses, classes))
    groups = [same[i : i + BATCH] for length, same in by_length.items() if length for i in range(0, len(same), BATCH)]
    for group in random.sample(groups, len(groups)):
        tokens, spans, classes = [], [], []
        for clauses, own in group:
            tokens.append(sum(clauses, []))
            spans.append([len(classes) + index for index, clause in enumerate(clauses) for _ in clause])
            classes += own
        yield torch.tensor(tokens), torch.tensor(spans), torch.tensor(classes)


def train(network, examples, pools, line):
    dense = [*network.lstm.parameters(), *network.output.parameters()]
    optimizers = torch.optim.AdamW(dense, weight_decay=0.05), torch.optim.SparseAdam([network.learned.weight])
    for epoch in range(EPOCHS):
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = RATE * (1 - epoch / EPOCHS)
        extra = [spliced(pool, line) for pool in pools for _ in range(len(pool) // 5)]
        for tokens, spans, classes in batches(examples + extra):
            tokens = tokens.masked_fill(torch.rand(tokens.shape) < WORD_DROPOUT, UNKNOWN)
            scores = network(tokens, spans, len(classes))
            (nn.functional.cross_entropy(scores, classes, reduction="sum", label_smoothing=0.02) / 80).backward()
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()


@torch.no_grad()
def save(network, tokens, folder, seed):
    embeddings = network.start + network.learned.weight
    scale = float(embeddings.abs().max()) / 127
    parts = []
    for suffix in ("l0", "l0_reverse"):
        weight = lambda name: getattr(network.lstm, f"{name}_{suffix}")
        parts += [weight("weight_ih").T, weight("weight_hh").T, weight("bias_ih") + weight("bias_hh")]
    parts += [nn.functional.pad(part, (0, MAX_CLASSES - CLASSES)) for part in (network.output.weight.T, network.output.bias)]
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, f"{seed}.bin"), "wb") as file:
        file.write(struct.pack("<IIff", CLASSES, len(tokens), scale, 0))
        file.writelines(part.contiguous().numpy().astype("<f4").tobytes() for part in parts)
        file.write((embeddings / scale).round().numpy().astype("i1").tobytes())
    with open(os.path.join(folder, "tokens.txt"), "w") as file:
        file.writelines(token + "\n" for token in tokens)


def main(path, folder, seed):
    random.seed(int(seed)), torch.manual_seed(int(seed)), torch.set_num_threads(1)
    examples = [json.loads(line) for line in open(path)]
    tokens, counts = vocabulary(examples)
    numbers = {token: number for number, token in enumerate(tokens)}
    network = Network(pretrained(tokens, counts, os.path.join(os.path.dirname(path), "vectors.npy")))
    pools = {False: [], True: []}
    for example in examples:
        is_chinese = any("\u4e00" <= token <= "\u9fff" for clause in example["tokens"] for token in clause)
        pools[is_chinese] += [found for found in sentences_of(example, numbers) if sum(map(len, found[0])) > 2]
    train(network, [encode(example, numbers) for example in examples], list(pools.values()), numbers["<line>"])
    save(network, tokens, folder, seed)


main(*sys.argv[1:])
