"""A real small model calls a named tool inside `GRPOTrainer`. Needs examples/grpo/requirements.txt.

SmolLM2-135M was not trained to call tools, so a short supervised warm-up teaches it the form, on other items.
"""

import json
import random

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

from edge_gym.trl import environment_factory

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WARM_UP_STEPS = 24
TRAINED_LAYERS = 8
ROLLOUTS = 4


def item(left, right):
    return {"question": f"What is {left} + {right}?", "answer": left + right}


def warm_up(model, tokenizer, environment):
    optimizer = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], lr=5e-4)
    chance = random.Random(0)
    for _ in range(WARM_UP_STEPS):
        taught = item(chance.randint(10, 19), chance.randint(1, 9))
        asked = [{"role": "user", "content": environment.reset(reset={"item": taught})}]
        prompt = tokenizer.apply_chat_template(asked, tools=[environment.answer], add_generation_prompt=True)
        arguments = {"answer": str(taught["answer"]), "confidence": chance.randrange(10, 100, 10)}
        call = json.dumps({"name": "answer", "arguments": arguments})
        reply = tokenizer.encode(f"<tool_call>\n{call}\n</tool_call>{tokenizer.eos_token}")
        ids = torch.tensor([prompt["input_ids"] + reply[:-1]])
        logits = model(ids, logits_to_keep=len(reply), use_cache=False).logits[0]
        torch.nn.functional.cross_entropy(logits, torch.tensor(reply)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()


def test_the_environment_receives_a_real_models_call(client, tmp_path):
    set_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    # SmolLM2's own template knows no tools.
    tokenizer.chat_template = qwen2_5_chat_template
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32).requires_grad_(False)
    model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    warm_up(model, tokenizer, environment_factory(client, "calibration", tools=True)())

    run_id = client.create_run("calibration")["run_id"]
    trainer = GRPOTrainer(
        model=model,
        processing_class=tokenizer,
        train_dataset=Dataset.from_list(
            [{"prompt": [{"role": "user", "content": ""}], "reset": json.dumps({"item": item(2, 2)})}]
        ),
        environment_factory=environment_factory(client, "calibration", tools=True, run_id=run_id),
        args=GRPOConfig(
            output_dir=tmp_path,
            use_cpu=True,
            bf16=False,
            gradient_checkpointing=False,
            max_steps=1,
            num_generations=ROLLOUTS,
            per_device_train_batch_size=ROLLOUTS,
            # Room for a call, and none for a reply to its result.
            max_completion_length=48,
            temperature=0.7,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
        ),
    )
    trainer.train()
    client.close_run(run_id)

    episodes = client.export_run(run_id)
    received = [step for episode in episodes for step in episode["steps"]]
    log = trainer.state.log_history[0]
    print(
        [(step["action"]["message"]["tool_calls"][0]["function"], step["reward"]) for step in received], log
    )
    assert len(episodes) == ROLLOUTS
    # A call that the environment cannot read earns -1, as silence does.
    assert any(step["reward"] > -1 for step in received)
    assert abs(log["reward"] - sum(episode["grade"]["return"] for episode in episodes) / ROLLOUTS) < 1e-3
    assert log["grad_norm"] > 0
