"""New replies, made from the parts of the corpus's. A reply is a list of clauses, and a clause a list of tokens."""
import collections, random

FOREIGN = 16
OPENERS = ("<confirm>", "<line>", "<item>")
CROSSED, SWAPPED = 0.5, 0.12


def is_chinese(reply):
    return any("\u4e00" <= token <= "\u9fff" for clause in reply for token in clause)


def sentences_of(example):
    """Those of its first line, with their classes. A later line may take its meaning from a heading."""
    sentences = []
    for index, (clause, kind, opens) in enumerate(zip(example["tokens"], example["classes"], example["opens"])):
        if opens == "line" and index > 0 or kind == FOREIGN:
            break
        if opens != "clause":
            sentences.append(([], []))
        sentences[-1][0].append([token for token in clause if token not in OPENERS])
        sentences[-1][1].append(kind)
    return [sentence for sentence in sentences if sum(map(len, sentence[0])) > 2]


class Variants:
    """Of the examples in one language."""

    def __init__(self, examples):
        self.examples = [example for example in examples if FOREIGN not in example["classes"]]
        self.sentences = [sentence for example in self.examples for sentence in sentences_of(example)]
        self.endings = collections.defaultdict(list)
        for clause in (clause for example in self.examples for clause in example["tokens"]):
            for place, token in enumerate(clause[:-1]):
                self.endings[token].append(clause[place + 1 :])

    def spliced(self):
        """Others' sentences, which keep their classes, so that a clause is read by its own words more than by its company."""
        first, *rest = random.choices(self.sentences, k=random.choice((1, 2, 2, 3, 3, 4)))
        clauses, classes = list(first[0]), list(first[1])
        clauses[0] = ["<confirm>"] * (random.random() < 0.3) + ["<line>"] + clauses[0]
        for more, kinds in rest:
            clauses += [["<line>"] * (random.random() < 0.2) + more[0], *more[1:]]
            classes += kinds
        return clauses, classes

    def crossed(self, clause):
        """It goes on, from one of its words, as another clause with that word does."""
        places = [place for place, token in enumerate(clause[:-1]) if token not in OPENERS]
        if not places or random.random() > CROSSED:
            return clause
        place = random.choice(places)
        return clause[: place + 1] + random.choice(self.endings[clause[place]])

    def reworded(self, similar):
        """A reply whose meaning may have changed, so that only the teacher can give its classes."""
        reply = random.choice(self.examples)["tokens"] if random.random() < 0.7 else self.spliced()[0]
        swap = lambda token: random.choice(similar[token]) if token in similar and random.random() < SWAPPED else token
        return [[swap(token) for token in self.crossed(clause)] for clause in reply]
