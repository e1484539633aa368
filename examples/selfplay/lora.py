"""LoRA weights on a Llama-like model, and their update."""

import json
import sys
from typing import Any

import torch
from peft import LoraConfig, get_peft_model

RANK = 16
PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj"]
MAX_GRADIENT_NORM = 1.0


def with_lora(model: Any, top_layers: int | None) -> Any:
    depth = model.config.num_hidden_layers
    layers = list(range(max(0, depth - (top_layers or depth)), depth))
    config = LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=PROJECTIONS, layers_to_transform=layers)
    return get_peft_model(model, config)


def optimizer_for(model: Any, rate: float) -> torch.optim.Optimizer:
    return torch.optim.Adam([weight for weight in model.parameters() if weight.requires_grad], lr=rate)


def update(optimizer: torch.optim.Optimizer, figures: dict[str, Any]) -> dict[str, Any]:
    """Applies the gathered gradient, and logs the step's figures with the gradient's norm."""
    weights = optimizer.param_groups[0]["params"]
    figures["grad_norm"] = float(torch.nn.utils.clip_grad_norm_(weights, MAX_GRADIENT_NORM))
    optimizer.step()
    optimizer.zero_grad()
    print(json.dumps(figures), file=sys.stderr, flush=True)
    return figures
