"""Sampling and log-probabilities that compute each prompt once, however many replies it has.

A small model's replies are short and mostly alike, so on a CPU the prompts are most of the work.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

Messages = list[dict[str, str]]
Tokens = tuple[int, ...]
# Where replies share a sequence, each token has an owner: a reply's index, or this.
PROMPT = -1


@dataclass
class Request:
    messages: Messages
    max_tokens: int
    n: int = 1
    temperature: float = 1.0
    top_p: float = 1.0
    generator: torch.Generator | None = None


def draw(logits: torch.Tensor, request: Request) -> int:
    if request.temperature == 0:
        return int(logits.argmax())
    chances = (logits.float().cpu() / request.temperature).softmax(-1)
    if request.top_p < 1:
        ranked, order = chances.sort(descending=True)
        chances[order[1:][ranked.cumsum(0)[:-1] >= request.top_p]] = 0
    return int(torch.multinomial(chances, 1, generator=request.generator))


def reply_mask(owners: torch.Tensor, count: int) -> torch.Tensor:
    """The attention mask of the last `count` tokens. Each sees the prompt, and its own reply so far."""
    visible = (owners == PROMPT) | (owners == owners[-count:, None])
    return visible.tril(len(owners) - count)[None, None]


class Policy:
    def __init__(self, name: str) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).to(self.device)
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        self.end: int = self.tokenizer.eos_token_id

    def prompt_tokens(self, messages: Messages) -> list[int]:
        # An empty system message keeps the chat template from adding a long one of its own.
        system = [] if messages[0]["role"] == "system" else [{"role": "system", "content": ""}]
        return self.tokenizer.apply_chat_template(
            [*system, *messages], add_generation_prompt=True, return_dict=True
        )["input_ids"]

    def reply_tokens(self, text: str) -> Tokens:
        return (*self.tokenizer.encode(text, add_special_tokens=False), self.end)

    def text(self, reply: Tokens) -> str:
        return self.tokenizer.decode(reply, skip_special_tokens=True)

    def _tensor(self, values: Any) -> torch.Tensor:
        return torch.tensor(values, device=self.device)

    @torch.no_grad()
    def sample(self, requests: Sequence[Request]) -> list[list[Tokens]]:
        """Each request's replies. Those that have agreed so far share a row of the batch."""
        prompts = [self.prompt_tokens(request.messages) for request in requests]
        width = max(map(len, prompts))
        tokens = self._tensor([[self.end] * (width - len(prompt)) + prompt for prompt in prompts])
        mask = self._tensor([[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts])
        cache = DynamicCache(config=self.model.config)
        replies: list[list[Tokens]] = [[()] * request.n for request in requests]
        rows = [(index, list(range(request.n))) for index, request in enumerate(requests)]
        while True:
            positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            logits = self.model(
                input_ids=tokens, attention_mask=mask, position_ids=positions, cache=cache, logits_to_keep=1
            ).logits[:, -1]
            branches: dict[tuple[int, int], list[int]] = {}
            for row, (index, members) in enumerate(rows):
                for member in members:
                    token = draw(logits[row], requests[index])
                    replies[index][member] += (token,)
                    if token != self.end and len(replies[index][member]) < requests[index].max_tokens:
                        branches.setdefault((row, token), []).append(member)
            if not branches:
                return replies
            parents = [row for row, _ in branches]
            if parents != list(range(len(rows))):
                cache.reorder_cache(self._tensor(parents))
            rows = [(rows[row][0], members) for (row, _), members in branches.items()]
            tokens = self._tensor([[token] for _, token in branches])
            mask = torch.cat([mask[parents], torch.ones_like(tokens)], dim=1)

    def log_probabilities(self, messages: Messages, replies: Sequence[Tokens]) -> torch.Tensor:
        """Of each whole reply. They stand in one sequence, where each sees only the prompt and itself."""
        prompt = self.prompt_tokens(messages)
        tokens, owners, positions = prompt[:-1], [PROMPT] * (len(prompt) - 1), list(range(len(prompt) - 1))
        for owner, reply in enumerate(replies):
            tokens += [prompt[-1], *reply[:-1]]
            owners += [owner] * len(reply)
            positions += range(len(prompt) - 1, len(prompt) - 1 + len(reply))
        targets = self._tensor([token for reply in replies for token in reply])
        logits = self.model(
            input_ids=self._tensor([tokens]),
            attention_mask=reply_mask(self._tensor(owners), len(owners)),
            position_ids=self._tensor([positions]),
            use_cache=False,
            logits_to_keep=len(targets),
        ).logits[0]
        losses = torch.nn.functional.cross_entropy(logits, targets, reduction="none")
        return -torch.stack([part.sum() for part in losses.split([len(reply) for reply in replies])])
