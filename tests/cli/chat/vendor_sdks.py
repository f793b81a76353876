"""Judges model requests, given as JSON on stdin, with each vendor's own SDK.

`validate` checks each body against the SDK's request types, and allows no unknown field.
`call URL KEY` sends each request through the SDK, and prints what the SDK made of the streamed reply.
"""

import functools
import json
import sys
import warnings

import anthropic
import jsonschema
import openai
import pydantic
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from google import genai
from openai.lib.streaming.chat import ChatCompletionStreamState
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from pydantic.json_schema import GenerateJsonSchema


class WithoutPythonObjects(GenerateJsonSchema):
    """Some request fields also take an open file, which no JSON value can be."""

    def handle_invalid_for_json_schema(self, schema, error_info):
        return {"not": {}}


class GeminiRequest(pydantic.BaseModel, extra="forbid"):
    """Google's SDK has a type for each part of the body, but none for the whole."""

    contents: list[genai.types.Content]
    systemInstruction: genai.types.Content | None = None
    tools: list[genai.types.Tool] | None = None
    generationConfig: genai.types.GenerationConfig


@functools.cache
def validator(dialect):
    """pydantic checks the SDKs' iterable fields only lazily, so their types are turned into JSON Schema."""
    request_type = {
        "Anthropic": MessageCreateParamsStreaming,
        "OpenAi": CompletionCreateParamsStreaming,
        "Responses": ResponseCreateParamsStreaming,
    }[dialect]
    config = pydantic.ConfigDict(extra="forbid", arbitrary_types_allowed=True)
    schema = pydantic.TypeAdapter(list[request_type], config=config).json_schema(schema_generator=WithoutPythonObjects)
    return jsonschema.Draft202012Validator(schema)


def problem(dialect, body):
    if dialect == "Gemini":
        # The SDK only warns of a value that one of its enums lacks.
        with warnings.catch_warnings(action="error"):
            try:
                GeminiRequest.model_validate_json(json.dumps(body))
            except (pydantic.ValidationError, UserWarning) as error:
                return str(error)
        return None

    if dialect == "OpenAi":
        # This field is not OpenAI's. The fake sends it as other servers do, and chime only returns it.
        for message in body["messages"]:
            message.pop("reasoning_content", None)
    error = jsonschema.exceptions.best_match(validator(dialect).iter_errors([body]))
    return error and f"{error.json_path}: {error.message}"


def validate(requests):
    valid = 0
    for request in requests:
        if found := problem(request["dialect"], request["body"]):
            print(request["dialect"], found[:500])
        else:
            valid += 1
    print(f"{valid} of {len(requests)} requests are valid")


def reading(text, calls, *, uncached, cached, output):
    usage = {"inputTokens": uncached, "outputTokens": output, "cacheReadTokens": cached, "cacheWriteTokens": 0}
    return {"text": text, "calls": calls, "usage": usage}


def call_anthropic(url, key, body):
    client = anthropic.Anthropic(base_url=url, api_key=key, _strict_response_validation=True)
    del body["stream"]
    with client.messages.stream(**body) as stream:
        message = stream.get_final_message()
    text = "".join(block.text for block in message.content if block.type == "text")
    calls = [[block.name, block.input] for block in message.content if block.type == "tool_use"]
    usage = message.usage
    return reading(
        text, calls, uncached=usage.input_tokens, cached=usage.cache_read_input_tokens, output=usage.output_tokens
    )


def call_gemini(url, key, body):
    client = genai.Client(api_key=key, http_options={"base_url": url})
    config = {"max_output_tokens": body["generationConfig"]["maxOutputTokens"]}
    chunks = list(client.models.generate_content_stream(model="fake", contents=body["contents"], config=config))
    text = "".join(chunk.text or "" for chunk in chunks)
    calls = [[call.name, call.args] for chunk in chunks for call in chunk.function_calls or []]
    usage = chunks[-1].usage_metadata
    cached = usage.cached_content_token_count
    output = usage.candidates_token_count + usage.thoughts_token_count
    return reading(text, calls, uncached=usage.prompt_token_count - cached, cached=cached, output=output)


def call_chat_completions(url, key, body):
    client = openai.OpenAI(base_url=url, api_key=key, _strict_response_validation=True)
    state = ChatCompletionStreamState()
    for chunk in client.chat.completions.create(**body):
        state.handle_chunk(chunk)
    completion = state.get_final_completion()
    message = completion.choices[0].message
    calls = [[call.function.name, json.loads(call.function.arguments)] for call in message.tool_calls]
    usage = completion.usage
    cached = usage.prompt_tokens_details.cached_tokens
    return reading(
        message.content, calls, uncached=usage.prompt_tokens - cached, cached=cached, output=usage.completion_tokens
    )


def call_responses(url, key, body):
    client = openai.OpenAI(base_url=url, api_key=key, _strict_response_validation=True)
    del body["stream"]
    with client.responses.stream(**body) as stream:
        text = "".join(event.delta for event in stream if event.type == "response.output_text.delta")
        response = stream.get_final_response()
    calls = [[item.name, json.loads(item.arguments)] for item in response.output if item.type == "function_call"]
    usage = response.usage
    cached = usage.input_tokens_details.cached_tokens
    return reading(text, calls, uncached=usage.input_tokens - cached, cached=cached, output=usage.output_tokens)


def call(requests, url, key):
    callers = {
        "Anthropic": call_anthropic,
        "Gemini": call_gemini,
        "OpenAi": call_chat_completions,
        "Responses": call_responses,
    }
    print(json.dumps([callers[request["dialect"]](url, key, request["body"]) for request in requests]))


if __name__ == "__main__":
    action = {"validate": validate, "call": call}[sys.argv[1]]
    action(json.load(sys.stdin), *sys.argv[2:])
