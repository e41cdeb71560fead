"""A chat model on Amazon Bedrock, through Converse. It answers by calling a tool, so that the reply has a schema."""

import json
from collections.abc import Collection
from typing import TYPE_CHECKING

from botocore.exceptions import NoRegionError
from botocore.parsers import ResponseParserError

from steadfact_judge import usage
from steadfact_judge.hosted.aws import bedrock_client
from steadfact_judge.hosted.llm.judge import BUDGET, MAX_TOKENS, LlmJudge, Request
from steadfact_judge.judge import Failure

if TYPE_CHECKING:
    from mypy_boto3_bedrock_runtime.type_defs import InferenceConfigurationTypeDef, ToolConfigurationTypeDef

TOOL = "report"


class BedrockJudge(LlmJudge):
    """`model` is a model id or an inference profile. The region and credentials are boto3's."""

    settings = {"temperature": "temperature", "toolChoice": "tool.?choice", "maxTokens": "max(imum)?.?tokens"}

    def __init__(self, model: str, *, budget: float = BUDGET) -> None:
        if not model.strip():
            raise ValueError("the bedrock judge needs a model: the id of a model or of an inference profile")
        super().__init__(f"bedrock:{model}", budget)
        try:
            self.client = bedrock_client(budget)
        except NoRegionError:
            raise ValueError("the bedrock judge needs a region: set AWS_DEFAULT_REGION") from None
        self._model = model

    def _send(self, request: Request, without: Collection[str]) -> str | None:
        schema = {key: request.schema[key] for key in ("type", "properties", "required")}  # Nova takes no other
        tools: ToolConfigurationTypeDef = {"tools": [{"toolSpec": {"name": TOOL, "inputSchema": {"json": schema}}}]}
        inference: InferenceConfigurationTypeDef = {}
        if "toolChoice" not in without:
            tools["toolChoice"] = {"tool": {"name": TOOL}}
        if "temperature" not in without:
            inference["temperature"] = 0
        if "maxTokens" not in without:
            inference["maxTokens"] = MAX_TOKENS
        reply = self.client.converse(
            modelId=self._model,
            system=[{"text": f"{request.instructions}\n\nReply only by calling the tool `{TOOL}`, once."}],
            messages=[{"role": "user", "content": [{"text": request.data}]}],
            inferenceConfig=inference,
            toolConfig=tools,
        )
        match reply:
            case {"usage": {"inputTokens": read, "outputTokens": written}}:
                usage.count(input_tokens=read, output_tokens=written)
        match reply:
            case {"stopReason": "tool_use", "output": {"message": {"content": list(blocks)}}}:
                match [block["toolUse"] for block in blocks if "toolUse" in block]:
                    case [{"name": name, "input": report}] if name == TOOL:
                        return json.dumps(report)
        return None

    def _complaint(self, error: Exception) -> str:
        return str(error) if isinstance(error, self.client.exceptions.ValidationException) else ""

    def _diagnose(self, error: Exception) -> Failure:
        if isinstance(error, self.client.exceptions.ModelTimeoutException):
            return "TIMEOUT"
        return "INVALID_RESPONSE" if isinstance(error, ResponseParserError) else "BACKEND"
