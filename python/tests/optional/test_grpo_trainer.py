"""Both TRL adapters inside the real `GRPOTrainer`. Needs examples/grpo/requirements.txt.

The model is tiny and untrained, so its replies are scripted. All else is the trainer's own work.
"""

import json

import pytest
from datasets import Dataset
from scripts import call_in, oracle_play
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM
from transformers.utils import get_json_schema
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

from edge_gym.trl import FollowRun, LogRun, RewardFunction, environment_factory, prompt_rows


def train_one_step(folder, turns, rows, **adapter):
    """`turns` holds, for each round of generation, a reply for each rollout still going."""
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    # SmolLM2's own template knows no tools.
    tokenizer.chat_template = qwen2_5_chat_template
    tokenizer.model_max_length = 32768
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=32768, **sizes))
    shown = []

    class ScriptedTrainer(GRPOTrainer):
        def _generate_single_turn(self, prompt_ids, *_, **__):
            shown.append(tokenizer.batch_decode(prompt_ids))
            return [tokenizer.encode(reply + tokenizer.eos_token) for reply in turns.pop(0)], None, None

    config = GRPOConfig(
        output_dir=folder,
        use_cpu=True,
        bf16=False,
        max_steps=1,
        num_generations=2,
        per_device_train_batch_size=2,
        max_completion_length=16384,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
    )
    dataset = rows if isinstance(rows, Dataset) else Dataset.from_list(rows)
    trainer = ScriptedTrainer(
        model=model, args=config, processing_class=tokenizer, train_dataset=dataset, **adapter
    )
    trainer.train()
    assert turns == []
    return trainer.state.log_history[0], shown


def tool_call(action):
    return f"<tool_call>\n{json.dumps({'name': 'act', 'arguments': {'action': action}})}\n</tool_call>"


def test_the_reward_function_scores_the_trainers_batch(client, tmp_path):
    rows = prompt_rows(client, "calibration", [{"item": {"question": "What is 2 + 2?", "answer": 4}}])
    turns = [
        ["<answer>4</answer><confidence>100</confidence>", "<answer>5</answer><confidence>50</confidence>"]
    ]
    log, _ = train_one_step(tmp_path, turns, rows, reward_funcs=RewardFunction(client, "calibration"))
    assert (log["rewards/calibration/mean"], log["calibration/pass_rate"]) == ((1 - 0.25) / 2, 0.5)
    assert log["grad_norm"] > 0


def test_the_trainer_plays_a_multi_step_episode_through_the_factory(client, tmp_path):
    reset = {"task_id": "E1", "seed": 4}
    result, actions = client.reset("schema-drift", **reset), []
    while not result["done"]:
        actions.append(client.suggest(result["episode_id"], "oracle"))
        result = client.step("schema-drift", result["episode_id"], actions[-1])
    silent = client.rollouts("schema-drift", [{"reset": reset, "actions": []}])["rollouts"][0]["return"]

    first, *later = map(tool_call, actions)
    log, shown = train_one_step(
        tmp_path,
        [[first, "I would rather not."], *([call] for call in later), ["Done."]],
        [{"prompt": [{"role": "user", "content": ""}], "reset": json.dumps(reset)}],
        environment_factory=environment_factory(client, "schema-drift"),
    )
    assert '"name": "act"' in shown[0][0]
    assert "The episode is over. Call no more tools." in shown[-1][0]
    assert log["tools/failure_frequency"] == 0
    assert log["reward"] == pytest.approx((result["metadata"]["return"] + silent) / 2, abs=1e-3)
    assert log["grad_norm"] > 0


def test_transformers_reads_each_method_as_its_tool(client, env_ids):
    for env in env_ids:
        environment = environment_factory(client, env, tools=True)()
        for tool in (listed["function"] for listed in client.tools(env)):
            read = get_json_schema(getattr(environment, tool["name"]))["function"]
            fields = read["parameters"]["properties"]
            assert (read["name"], read["description"]) == (tool["name"], tool["description"])
            assert list(fields) == list(tool["parameters"]["properties"])
            for name, field in tool["parameters"]["properties"].items():
                [kind, *others] = field.get("anyOf", [field])
                assert fields[name]["description"].startswith(field.get("description", name).rstrip("."))
                assert fields[name].get("enum") == kind.get("enum")
                assert (name in read["parameters"].get("required", [])) == ({"type": "null"} not in others)


def test_the_trainer_plays_by_named_tools(client, tmp_path):
    reset = {"task_id": "E1", "seed": 4}
    actions, last = oracle_play(client, "schema-drift", reset)
    calls = [json.dumps({"name": name, "arguments": arguments}) for name, arguments in map(call_in, actions)]
    log, shown = train_one_step(
        tmp_path,
        [*([f"<tool_call>\n{call}\n</tool_call>"] * 2 for call in calls), ["Done."] * 2],
        [{"prompt": [{"role": "user", "content": ""}], "reset": json.dumps(reset)}],
        environment_factory=environment_factory(client, "schema-drift", tools=True),
    )
    assert ('"name": "inspect_schema"' in shown[0][0], '"name": "act"' in shown[0][0]) == (True, False)
    assert log["rewards/schema-drift/mean"] == pytest.approx(last["metadata"]["return"], abs=1e-3)


def test_the_trainer_reads_rows_that_follow_a_run(client, tmp_path):
    run_id = client.create_run("calibration", reset={"level": "auto"})["run_id"]
    rows = Dataset.from_dict({"seed": [7]}).with_transform(FollowRun(client, "calibration", run_id))
    turns = [[f"<answer>none</answer><confidence>{stated}</confidence>" for stated in (0, 100)]]
    rewards = [RewardFunction(client, "calibration", run_id=run_id), LogRun(client, run_id)]
    log, _ = train_one_step(tmp_path, turns, rows, reward_funcs=rewards)
    assert (log["reward"], log["calibration/ece"], log["calibration/run/ece"]) == (-0.5, 0.5, 0.5)
    assert client.run(run_id)["count"] == 2
