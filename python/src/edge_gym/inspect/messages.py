"""Inspect's messages and tools, to and from the server's."""

import json

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageTool,
    ChatMessageUser,
    ContentReasoning,
)
from inspect_ai.tool import ToolCall, ToolInfo

from edge_gym.wire import Fields, Result


def tools_in(result: Result) -> list[ToolInfo]:
    return [ToolInfo.model_validate(tool["function"]) for tool in result["metadata"]["tools"]]


def _sent_call(call: ToolCall) -> Fields:
    # Inspect empties arguments that it cannot parse. Its error is no JSON either, so it stands for them.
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
