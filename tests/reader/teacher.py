"""A public sentence encoder, tuned to give clauses their kinds. It is too slow to ship, so the reader's network learns from it.

A reply is a list of clauses, and a clause a list of tokens.
"""
import random, re

import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EPOCHS, BATCH_TOKENS, RATES, WARM_UP, FROZEN_LAYERS = 2, 560, (2e-4, 2e-3), 60, 3
SPELLINGS = {
    "<confirm>": "?", "<line>": "¶", "<item>": "•", "<time>": "10:30", "<number>": "12", "<id>": "A7", "<status>": "503",
    "<quote>": '"X"', "<open>": '"', "<close>": '"', "<pasted>": "{}", "<write>": "[did]", "<lookup>": "[asked]",
}


def text_of(clause):
    spaced = " ".join(SPELLINGS.get(token, token) for token in clause)
    return re.sub(r" (?=[\u3000-\u9fff',.;:!?])|(?<=[\u3000-\u9fff]) ", "", spaced)


def batches(encoded):
    """The places of replies that are about as long as each other."""
    groups = [[]]
    for place in sorted(range(len(encoded)), key=lambda place: sum(map(len, encoded[place])) + 3 * random.random()):
        if groups[-1] and (len(groups[-1]) + 1) * (sum(map(len, encoded[place])) + 2) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(place)
    return random.sample(groups, len(groups))


class Teacher(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.encoder = AutoModel.from_pretrained(
            ENCODER, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0, attn_implementation="eager"
        )
        self.output = nn.Linear(self.encoder.config.hidden_size, classes)

    def encode(self, reply):
        pieces = self.tokenizer([text_of(clause) for clause in reply], add_special_tokens=False)["input_ids"]
        return [clause or [self.tokenizer.unk_token_id] for clause in pieces]

    def forward(self, encoded):
        """Scores for each clause. Span 0 gathers what belongs to none."""
        first, last, padding = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id, self.tokenizer.pad_token_id
        width, pieces, spans, count = max(sum(map(len, reply)) for reply in encoded), [], [], 1
        for reply in encoded:
            spare = width + width % 2 - sum(map(len, reply))
            pieces.append([first, *sum(reply, []), last] + [padding] * spare)
            spans += [0, *(count + index for index, clause in enumerate(reply) for _ in clause), 0] + [0] * spare
            count += len(reply)
        pieces = torch.tensor(pieces)
        with torch.autocast("cpu"):
            states = self.encoder(pieces, attention_mask=pieces != padding).last_hidden_state.float().flatten(0, 1)
        spans = torch.tensor(spans)
        return self.output((torch.zeros(count, states.shape[1]).index_add(0, spans, states) / spans.bincount()[:, None])[1:])

    def learn(self, replies, classes):
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        tuned = [parameter for parameter in self.encoder.parameters() if parameter.requires_grad]
        optimizer = torch.optim.AdamW([{"params": tuned}, {"params": self.output.parameters()}], fused=True)
        encoded = [self.encode(reply) for reply in replies]
        steps = [batch for _ in range(EPOCHS) for batch in batches(encoded)]
        for step, batch in enumerate(steps):
            for group, rate in zip(optimizer.param_groups, RATES):
                group["lr"] = rate * min((step + 1) / WARM_UP, 1 - step / len(steps))
            wanted = torch.tensor([kind for place in batch for kind in classes[place]])
            nn.functional.cross_entropy(self([encoded[place] for place in batch]), wanted, label_smoothing=0.02).backward()
            nn.utils.clip_grad_norm_(tuned, 1.0)
            optimizer.step()
            optimizer.zero_grad()

    @torch.no_grad()
    def read(self, replies):
        """For each reply, how likely each class is for each clause."""
        self.encoder.bfloat16()
        encoded, readings = [self.encode(reply) for reply in replies], {}
        for batch in batches(encoded):
            probabilities = self([encoded[place] for place in batch]).softmax(1)
            readings.update(zip(batch, probabilities.split([len(encoded[place]) for place in batch])))
        return [readings[place] for place in range(len(replies))]
