"""The official SDKs' side of sdk_spec.lua. Reads a job as JSON on standard input and prints the result.

{"api", "url", "stream", "tools", "system", "question"}: holds a conversation of two requests, and says what it read.
{"api", "requests"}: gives back each request as the SDK's own types understand it.
"""

import json
import sys
from collections.abc import Iterable

import pydantic

KEY = "sk-interop-0123456789"
COMMON = {"model": "m", "temperature": 0.5}


def openai_client(job):
    import openai

    return openai.OpenAI(base_url=job["url"], api_key=KEY, max_retries=0, _strict_response_validation=True)


def chat(job):
    client = openai_client(job)
    messages = [{"role": "system", "content": job["system"]}, {"role": "user", "content": job["question"]}]

    def ask():
        fields = dict(COMMON, messages=messages, tools=job["tools"], max_tokens=99)
        if not job["stream"]:
            return client.chat.completions.create(**fields)
        with client.chat.completions.stream(**fields, stream_options={"include_usage": True}) as stream:
            return stream.get_final_completion()

    first = ask()
    message = first.choices[0].message
    wanted = {"id": True, "type": True, "function": {"name", "arguments"}}
    calls = [call.model_dump(include=wanted) for call in message.tool_calls]
    messages.append(dict(message.model_dump(include={"role", "content", "reasoning_content"}), tool_calls=calls))
    messages += [{"role": "tool", "tool_call_id": call.id, "content": "ok"} for call in message.tool_calls]
    return {
        "text": message.content,
        "reasoning": message.reasoning_content,
        "calls": [[call.id, call.function.name, json.loads(call.function.arguments)] for call in message.tool_calls],
        "usage": [first.usage.prompt_tokens, first.usage.completion_tokens],
        "answer": ask().choices[0].message.content,
    }


def anthropic(job):
    import anthropic as sdk

    url = job["url"].removesuffix("/v1")
    client = sdk.Anthropic(base_url=url, api_key=KEY, max_retries=0, _strict_response_validation=True)
    functions = [tool["function"] for tool in job["tools"]]
    tools = [{"name": function["name"], "input_schema": function["parameters"]} for function in functions]
    messages = [{"role": "user", "content": [{"type": "text", "text": job["question"]}]}]

    def ask():
        system = [{"type": "text", "text": job["system"], "cache_control": {"type": "ephemeral"}}]
        fields = dict(model="m", system=system, messages=messages, tools=tools, max_tokens=99, extra_body=COMMON)
        if not job["stream"]:
            return client.messages.create(**fields)
        with client.messages.stream(**fields) as stream:
            return stream.get_final_message()

    first = ask()
    calls = [block for block in first.content if block.type == "tool_use"]
    results = [{"type": "tool_result", "tool_use_id": call.id, "content": "ok"} for call in calls]
    messages += [{"role": "assistant", "content": first.content}, {"role": "user", "content": results}]
    return {
        "text": "".join(block.text for block in first.content if block.type == "text"),
        "reasoning": "".join(block.thinking for block in first.content if block.type == "thinking"),
        "calls": [[call.id, call.name, call.input] for call in calls],
        "usage": [first.usage.input_tokens, first.usage.output_tokens],
        "answer": ask().content[0].text,
    }


def responses(job):
    client = openai_client(job)
    tools = [dict(tool["function"], type="function", strict=False) for tool in job["tools"]]
    items = [
        {"type": "message", "role": "system", "content": job["system"]},
        {"type": "message", "role": "user", "content": job["question"]},
    ]

    def ask():
        stateless = {"store": False, "include": ["reasoning.encrypted_content"]}
        fields = dict(COMMON, input=items, tools=tools, max_output_tokens=99, **stateless)
        if not job["stream"]:
            return client.responses.create(**fields)
        with client.responses.stream(**fields) as stream:
            return stream.get_final_response()

    first = ask()
    calls = [item for item in first.output if item.type == "function_call"]
    items += [item.model_dump(exclude_none=True, warnings=False) for item in first.output]
    items += [{"type": "function_call_output", "call_id": call.call_id, "output": "ok"} for call in calls]
    return {
        "text": first.output_text,
        "reasoning": "".join(part.text for item in first.output if item.type == "reasoning" for part in item.summary),
        "calls": [[call.call_id, call.name, json.loads(call.arguments)] for call in calls],
        "usage": [first.usage.input_tokens, first.usage.output_tokens],
        "answer": ask().output_text,
    }


def request_type(api):
    if api == "chat":
        from openai.types.chat.completion_create_params import CompletionCreateParams as Params
    elif api == "responses":
        from openai.types.responses.response_create_params import ResponseCreateParams as Params
    else:
        from anthropic.types.message_create_params import MessageCreateParams as Params
    return pydantic.TypeAdapter(Params)


def walked(value):
    """Lists are validated as they are read, so this reads them all."""
    if isinstance(value, dict):
        return {key: walked(inner) for key, inner in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [walked(inner) for inner in value]
    return value


def understood(job):
    """A wrong type or a missing field raises, and a field that the SDK doesn't know is left out."""
    adapter = request_type(job["api"])
    return [walked(adapter.validate_python(request)) for request in job["requests"]]


def main():
    job = json.load(sys.stdin)
    run = understood if "requests" in job else {"chat": chat, "anthropic": anthropic, "responses": responses}[job["api"]]
    json.dump(run(job), sys.stdout)


if __name__ == "__main__":
    main()
