"""A small model that chooses among well-formed triage replies, arranged so that one CPU thread can train it.

The LoRA weights are off while the model reads a prompt, and on while it writes. So a prompt is read once
for a whole group, that reading stays valid after an update, and gradients pass through the replies alone.
"""

import itertools
from dataclasses import dataclass, field

import torch
from examples.selfplay.lora import with_lora
from examples.selfplay.policy import PROMPT, Policy, Tokens, reply_mask
from transformers import DynamicCache

TRAINED_LAYERS = 10
TYPES = ["crash", "ui", "performance", "security", "data_loss", "compatibility"]
PRIORITIES = ["low", "medium", "high", "critical"]
ACTIONS = ["fix_immediately", "schedule_sprint", "needs_more_info", "wontfix", "duplicate"]


@dataclass
class Reading:
    """A prompt, and the cache of all but its last token, with which each reply begins."""

    tokens: list[int]
    cache: DynamicCache


@dataclass
class Reply:
    text: str
    log_probability: torch.Tensor


@dataclass
class Draft:
    candidates: list[Tokens]
    """The well-formed replies that begin with the tokens chosen so far, in sorted order."""
    tokens_read: int = 0
    log_probability: torch.Tensor = field(default_factory=lambda: torch.zeros(()))

    def advance(self) -> Tokens:
        """The unread tokens up to the next choice."""
        first, last = self.candidates[0], self.candidates[-1]
        next_choice = next(index for index, token in enumerate(first) if token != last[index])
        unread, self.tokens_read = first[self.tokens_read : next_choice], next_choice
        return unread

    def choose(self, hidden: torch.Tensor, output_weights: torch.Tensor, greedy: bool) -> None:
        allowed = sorted({tokens[self.tokens_read] for tokens in self.candidates})
        choices = torch.distributions.Categorical(logits=output_weights[allowed] @ hidden)
        choice = choices.mode if greedy else choices.sample()
        self.log_probability = self.log_probability + choices.log_prob(choice)
        token = allowed[int(choice)]
        self.candidates = [tokens for tokens in self.candidates if tokens[self.tokens_read] == token]


def beginning_of(cache: DynamicCache, length: int) -> DynamicCache:
    """A cache that can grow while the original stays as it is."""
    copy = DynamicCache()
    for index, layer in enumerate(cache.layers):
        copy.update(layer.keys[:, :, :length], layer.values[:, :, :length], index)
    return copy


class Triager(Policy):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.decoder, self.output_weights = self.model.model, self.model.lm_head.weight
        self.model = with_lora(self.model, TRAINED_LAYERS)

    @torch.no_grad()
    def read(self, prompts: list[str], known: Reading | None = None) -> Reading:
        """Reads the user's messages, but for the beginning that they share with `known`."""
        tokens = self.prompt_tokens([{"role": "user", "content": prompt} for prompt in prompts])
        cache = DynamicCache()
        if known:
            agreeing = (ours == theirs for ours, theirs in zip(tokens[:-1], known.tokens[:-1], strict=False))
            cache = beginning_of(known.cache, sum(itertools.takewhile(bool, agreeing)))
        if unread := tokens[cache.get_seq_length() : -1]:
            with self.model.disable_adapter():
                self.decoder(self._tensor([unread]), cache=cache, use_cache=True)
        return Reading(tokens, cache)

    def write(self, reading: Reading, developers: list[str], count: int, greedy: bool) -> list[Reply]:
        """Each pass takes every reply to its next choice. They share one sequence, kept apart by a mask."""
        start = len(reading.tokens) - 1
        cache, owners = beginning_of(reading.cache, start), self._tensor([PROMPT] * start)
        candidates = sorted((reading.tokens[-1], *tokens) for tokens in self._well_formed(developers))
        drafts = [Draft(candidates) for _ in range(count)]
        while unfinished := [(n, draft) for n, draft in enumerate(drafts) if len(draft.candidates) > 1]:
            rows, last_rows = [], []
            for owner, draft in unfinished:
                first_position = start + draft.tokens_read
                rows += [(token, at, owner) for at, token in enumerate(draft.advance(), first_position)]
                last_rows.append(len(rows) - 1)
            tokens, positions, new_owners = self._tensor(rows).T
            owners = torch.cat([owners, new_owners])
            hidden = self.decoder(
                tokens[None],
                position_ids=positions[None],
                attention_mask=reply_mask(owners, len(rows)),
                cache=cache,
                use_cache=True,
            ).last_hidden_state[0]
            for (_, draft), row in zip(unfinished, last_rows, strict=True):
                draft.choose(hidden[row], self.output_weights, greedy)
        return [Reply(self.text(draft.candidates[0][1:]), draft.log_probability) for draft in drafts]

    def _well_formed(self, developers: list[str]) -> list[Tokens]:
        parts = [
            [f'{{"bug_type": "{value}",' for value in TYPES],
            [f' "priority": "{value}",' for value in PRIORITIES],
            [f' "assigned_developer": "{value}",' for value in developers],
            [f' "suggested_action": "{value}",' for value in ACTIONS],
            [f' "confidence": 0.{digit}}}' for digit in range(1, 10)],
        ]
        encoded = [[self.reply_tokens(text)[:-1] for text in part] for part in parts]
        return [sum(choice, ()) for choice in itertools.product(*encoded)]
