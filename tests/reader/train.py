"""Trains the reader's two networks: train.py EXAMPLES.jsonl OUT_FOLDER. core/lstm.h has the layout of the weights.

Each token starts from its vector in a public sentence encoder, so that a word which the corpus lacks is read like the
words that it resembles. Each network learns from the corpus, and from a teacher's readings of variants of it.
"""
import collections, json, os, random, re, struct, sys

import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from teacher import ENCODER, Teacher
from variants import FOREIGN, Variants, is_chinese

ENGLISH_WORDS = "distilbert/distilbert-base-uncased"
NAMES = ("first", "second")
INPUTS, UNITS, CLASSES, MAX_CLASSES = 64, 96, 18, 32
EPOCHS, BATCH, RATE, SMOOTHING = 36, 64, 4e-3, 0.02
DROPOUT, WORD_DROPOUT, SWAPPED, UNLEARNED = 0.12, 0.02, 0.08, 0.1
# Variants for each reply of the corpus: in all, and in one epoch.
TAUGHT, TAUGHT_AT_ONCE = 3, 0.8
# The last epochs have less noise and fewer variants, so that the corpus's fine distinctions are learned.
CALM_EPOCHS, CALM = 10, 0.35
NEIGHBOURS, NEAR, COMMON = 8, 0.55, 300
UNKNOWN = 0
# Most of the corpus does not tell a cause from another failure. Such a clause has the class EITHER.
FAILURE, CAUSE, EITHER = 4, 17, 18


def vocabulary(examples):
    """The corpus's tokens, the commonest first, then common words that it lacks; and how often each stands there."""
    native = [example for example in examples if FOREIGN not in example["classes"]]
    counts = collections.Counter(token for example in native for clause in example["tokens"] for token in clause)
    english, chinese = (AutoTokenizer.from_pretrained(name).get_vocab() for name in (ENGLISH_WORDS, ENCODER))
    common = [word for word in sorted(english, key=english.get) if re.fullmatch("[a-z]+", word)][:12000]
    common += [word for word in sorted(chinese, key=chinese.get) if re.fullmatch("[\u4e00-\u9fff]", word)][:4000]
    return list(dict.fromkeys(["<unknown>", *(token for token, _ in counts.most_common()), *common])), counts


@torch.no_grad()
def encoder_vectors(tokens):
    tokenizer, encoder, vectors = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval(), []
    for start in range(0, len(tokens), 512):
        batch = tokenizer(tokens[start : start + 512], return_tensors="pt", padding=True)
        mask = batch["attention_mask"][..., None]
        vectors.append((encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    return torch.cat(vectors)


def pretrained(tokens, counts):
    """Each token's vector, along the axes on which the corpus's tokens differ most."""
    vectors = encoder_vectors(tokens)
    vectors -= vectors[: len(counts) + 1].mean(0)
    _, spread, axes = torch.linalg.svd(vectors[: len(counts) + 1], full_matrices=False)
    reduced = vectors @ axes[:256].T / spread[:256].sqrt()
    reduced[torch.tensor([token.startswith("<") for token in tokens])] = 0
    return 0.5 * reduced / reduced[:, :INPUTS].std()


def similar_words(tokens, counts, vectors):
    """For each of the corpus's rarer words, its neighbours in the same script."""
    unit, similar = nn.functional.normalize(vectors), {}
    closeness, nearest = (unit[: len(counts) + 1] @ unit.T).topk(NEIGHBOURS + 1)
    for token, values, numbers in zip(tokens, closeness.tolist(), nearest.tolist()):
        near = [tokens[number] for value, number in zip(values, numbers) if value > NEAR]
        near = [word for word in near if word != token and word.isalpha() and word.isascii() == token.isascii()]
        if near and token.isalpha() and counts[token] < COMMON:
            similar[token] = near
    return similar


class Network(nn.Module):
    def __init__(self, start):
        super().__init__()
        self.start, self.learned = start, nn.Embedding.from_pretrained(torch.zeros_like(start), False, sparse=True)
        self.lstm = nn.LSTM(INPUTS, UNITS, bidirectional=True, batch_first=True)
        self.output, self.dropout = nn.Linear(2 * UNITS, CLASSES), nn.Dropout(DROPOUT)

    def forward(self, tokens, spans, count):
        # Now and then a token goes without what was learned of it, as a word outside the corpus always does.
        kept = (torch.rand(tokens.shape) >= UNLEARNED * self.training)[..., None]
        inputs = self.dropout(self.start[tokens] + self.learned(tokens) * kept)
        with torch.autocast("cpu", enabled=self.training):
            states = self.lstm(inputs)[0].float().reshape(-1, 2 * UNITS)
        highest = torch.full((count, 2 * UNITS), -1.0).scatter_reduce(0, spans.reshape(-1, 1).expand_as(states), states, "amax")
        return self.output(self.dropout(highest))


def batches(lessons):
    """Each holds replies of one length, so that none needs padding."""
    by_length = collections.defaultdict(list)
    for clauses, wanted in random.sample(lessons, len(lessons)):
        by_length[sum(map(len, clauses))].append((clauses, wanted))
    groups = [same[i : i + BATCH] for length, same in by_length.items() if length for i in range(0, len(same), BATCH)]
    for group in random.sample(groups, len(groups)):
        tokens, spans, count = [], [], 0
        for clauses, _ in group:
            tokens.append(sum(clauses, []))
            spans.append([count + index for index, clause in enumerate(clauses) for _ in clause])
            count += len(clauses)
        yield torch.tensor(tokens), torch.tensor(spans), torch.cat([wanted for _, wanted in group])


def loss(scores, wanted):
    likely = scores.log_softmax(1)
    return -(wanted * torch.cat([likely, likely[:, [FAILURE, CAUSE]].logsumexp(1, keepdim=True)], 1)).sum()


def train(network, examples, languages, taught, similar, numbers, epochs):
    targets = torch.eye(EITHER + 1) * (1 - SMOOTHING) + SMOOTHING / CLASSES * (torch.arange(EITHER + 1) < CAUSE)
    swap = lambda token: random.choice(similar[token]) if random.random() < noise * SWAPPED and token in similar else token
    numbered = lambda reply: [[numbers.get(swap(token), UNKNOWN) for token in clause] for clause in reply]
    dense = [*network.lstm.parameters(), *network.output.parameters()]
    optimizers = torch.optim.AdamW(dense, weight_decay=0.05, fused=True), torch.optim.SparseAdam([network.learned.weight])
    for epoch in epochs:
        noise = CALM if epoch >= EPOCHS - CALM_EPOCHS else 1
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = RATE * (1 - epoch / EPOCHS)
        tagged = [(example["tokens"], example["classes"]) for example in examples]
        tagged += [language.spliced() for language in languages for _ in range(len(language.sentences) // 5)]
        lessons = [(reply, targets[classes]) for reply, classes in tagged]
        lessons += random.sample(taught, int(noise * TAUGHT_AT_ONCE * len(examples)))
        for tokens, spans, wanted in batches([(numbered(reply), wanted) for reply, wanted in lessons]):
            tokens = tokens.masked_fill(torch.rand(tokens.shape) < noise * WORD_DROPOUT, UNKNOWN)
            (loss(network(tokens, spans, len(wanted)), wanted) / 80).backward()
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()


@torch.no_grad()
def save(network, path):
    embeddings = network.start + network.learned.weight
    scale = float(embeddings.abs().max()) / 127
    weight = lambda name, suffix: getattr(network.lstm, f"{name}_{suffix}")
    recurrent = torch.cat([weight("weight_hh", suffix) for suffix in ("l0", "l0_reverse")]).abs()
    recurrent_scale = float(max(recurrent.max() / 32000, recurrent.sum(1).max() / 64000))
    parts = []
    for suffix in ("l0", "l0_reverse"):
        parts += [(weight("weight_ih", suffix).T, "<f4"), (weight("bias_ih", suffix) + weight("bias_hh", suffix), "<f4")]
        parts += [((weight("weight_hh", suffix).T / recurrent_scale).round(), "<i2")]
    parts += [(nn.functional.pad(part, (0, MAX_CLASSES - CLASSES)), "<f4") for part in (network.output.weight.T, network.output.bias)]
    parts += [((embeddings / scale).round(), "i1")]
    with open(path, "wb") as file:
        file.write(struct.pack("<IIff", CLASSES, len(embeddings), scale, recurrent_scale))
        file.writelines(part.contiguous().numpy().astype(form).tobytes() for part, form in parts)


def load(path):
    examples = [json.loads(line) for line in open(path)]
    for example in examples:
        example["tokens"][0][:0] = ["<confirm>"] * example["confirms"]
    return examples


def languages_of(examples):
    return [Variants([example for example in examples if is_chinese(example["tokens"]) == chinese]) for chinese in (False, True)]


def main(path, folder):
    random.seed(1), torch.manual_seed(1)
    examples = load(path)
    tokens, counts = vocabulary(examples)
    vectors = pretrained(tokens, counts)
    similar = similar_words(tokens, counts, vectors)
    languages = languages_of(examples)
    teacher = Teacher(EITHER + 1)
    undivided = [[EITHER if kind in (FAILURE, CAUSE) else kind for kind in example["classes"]] for example in examples]
    teacher.learn([example["tokens"] for example in examples], undivided)
    variants = [language.reworded(similar) for language in languages for _ in range(TAUGHT * len(language.examples))]
    taught = list(zip(variants, teacher.read(variants)))
    numbers = {token: number for number, token in enumerate(tokens)}
    networks = {name: Network(vectors[:, :INPUTS].contiguous()) for name in NAMES}
    for network in networks.values():
        train(network, examples, languages, taught, similar, numbers, range(EPOCHS))
    os.makedirs(folder, exist_ok=True)
    for name, network in networks.items():
        save(network, os.path.join(folder, name + ".bin"))
    with open(os.path.join(folder, "tokens.txt"), "w") as file:
        file.writelines(token + "\n" for token in tokens)


if __name__ == "__main__":
    main(*sys.argv[1:])
