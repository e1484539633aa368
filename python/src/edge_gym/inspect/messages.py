"""Inspect's messages and tools, to and from the server's."""

import json

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageTool,
    ChatMessageUser,
    ContentReasoning,
    ModelOutput,
)
from inspect_ai.tool import ToolCall, ToolInfo

from edge_gym.wire import Fields, Result


def tools_in(result: Result) -> list[ToolInfo]:
    return [ToolInfo.model_validate(tool["function"]) for tool in result["metadata"]["tools"]]


def _sent_call(call: ToolCall) -> Fields:
    # Inspect drops arguments that it cannot parse. Its error is sent instead, and is scored as broken JSON.
    arguments = call.parse_error or json.dumps(call.arguments)
    return {"id": call.id, "type": "function", "function": {"name": call.function, "arguments": arguments}}


def action_of(reply: ChatMessageAssistant) -> Fields:
    message: Fields = {"role": "assistant", "content": reply.text}
    thoughts = [part for part in reply.content if isinstance(part, ContentReasoning) and not part.redacted]
    if thoughts:
        message["reasoning_content"] = "\n\n".join(part.reasoning for part in thoughts)
    if reply.tool_calls:
        message["tool_calls"] = [_sent_call(call) for call in reply.tool_calls]
    return {"message": message}


def report_of(output: ModelOutput) -> Fields:
    """What a run counts of a reply. Inspect leaves cached tokens out of `input_tokens`."""
    report: Fields = {"finish_reason": "length" if output.stop_reason == "max_tokens" else output.stop_reason}
    if usage := output.usage:
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        report["usage"] = {
            "input_tokens": usage.input_tokens + cached,
            "output_tokens": usage.output_tokens,
            "reasoning_tokens": usage.reasoning_tokens,
            "usd": usage.total_cost,
        }
    return report


def messages_in(result: Result, calls: list[ToolCall] | None = None) -> list[ChatMessage]:
    """What the conversation gains. The server answers the calls in their order."""
    metadata = result["metadata"]
    if calls:
        return [
            ChatMessageTool(content=message["content"], tool_call_id=call.id, function=call.function)
            for call, message in zip(calls, metadata["messages"], strict=True)
        ]
    text = metadata["messages"][0]["content"] if "messages" in metadata else metadata["prompt"]
    return [ChatMessageUser(content=text)]
