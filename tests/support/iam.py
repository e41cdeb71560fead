"""As much of IAM as the template uses: what a function is granted, and what an SDK call needs."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from steadfact.local import bundle

_BEDROCK = "arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}"
_PATTERN_OPERATORS = {"ForAllValues:StringLike", "ForAllValues:StringEquals"}


class Need(NamedTuple):
    """Resources are named as the template names them, such as `${Bucket.Arn}/plans/x`."""

    action: str
    resource: str
    partition: str = ""


LIST_BUCKET = Need("s3:ListBucket", "${Bucket.Arn}")


class Grant(NamedTuple):
    policy: str
    action: str
    resource: str
    partition: str = "*"

    def allows(self, need):
        return need.action == self.action and all(map(fnmatchcase, need[1:], (self.resource, self.partition)))


def grants(function, conditions=()):
    """`conditions` names those of the template's conditions that hold."""
    policies = [policy["Ref"] for policy in _chosen(bundle.properties(function).get("Policies", []), conditions)]
    return {
        Grant(policy, action, _name(resource), partition)
        for policy in policies
        for statement in _chosen(bundle.properties(policy)["PolicyDocument"]["Statement"], conditions)
        for partition in _partitions(statement)
        for action in _listed(statement["Action"])
        for resource in _listed(statement["Resource"])
    }


def needs(service, operation, request):
    match service, operation:
        case "dynamodb", "Query":
            return [_query(request)]
        case "dynamodb", "GetItem" | "PutItem" | "UpdateItem" | "DeleteItem":
            return [Need(f"dynamodb:{operation}", "${Table.Arn}", (request.get("Key") or request["Item"])["pk"]["S"])]
        case "s3", "GetObject" | "HeadObject":
            return [_on_object("GetObject", request)]
        case "s3", "PutObject" | "DeleteObject":
            return [_on_object(operation, request)]
        case "s3", "DeleteObjects":
            return [_on_object("DeleteObject", each) for each in request["Delete"]["Objects"]]
        case "s3", "ListObjectsV2":
            return [LIST_BUCKET]
        case "sqs", "SendMessage":
            return [Need("sqs:SendMessage", "${Queue.Arn}")]
        case "secrets-manager", "GetSecretValue":
            return [Need("secretsmanager:GetSecretValue", request["SecretId"])]
        case "bedrock-runtime", "Converse":
            return [Need("bedrock:InvokeModel", f"{_BEDROCK}:inference-profile/{request['modelId']}")]
    return [Need(f"{service}:{operation}", "something that this test does not know")]


def _query(request):
    if "IndexName" in request:
        return Need("dynamodb:Query", f"${{Table.Arn}}/index/{request['IndexName']}")
    placeholder = request["KeyConditionExpression"].partition("pk = ")[2].split()[0]
    return Need("dynamodb:Query", "${Table.Arn}", request["ExpressionAttributeValues"][placeholder]["S"])


def _on_object(action, request):
    return Need(f"s3:{action}", f"${{Bucket.Arn}}/{request['Key']}")


def _chosen(items, conditions):
    for item in items:
        if "Fn::If" in item:
            condition, if_so, if_not = item["Fn::If"]
            item = if_so if condition in conditions else if_not
        if item != {"Ref": "AWS::NoValue"}:
            yield item


def _partitions(statement):
    assert statement["Effect"] == "Allow"
    assert set(statement) <= {"Effect", "Action", "Resource", "Condition"}
    if "Condition" not in statement:
        return ["*"]
    [(operator, keys)] = statement["Condition"].items()
    assert operator in _PATTERN_OPERATORS
    assert set(keys) == {"dynamodb:LeadingKeys"}
    return keys["dynamodb:LeadingKeys"]


def _name(resource):
    [(function, argument)] = resource.items()
    return argument if function == "Fn::Sub" else f"${{{argument}}}"


def _listed(value):
    return value if isinstance(value, list) else [value]
