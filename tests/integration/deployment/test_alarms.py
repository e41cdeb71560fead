"""An alarm on a metric that the code does not emit, in just that form, would stay silent for ever."""

import json

from scripts.stack import environment
from steadfact.local.bundle import properties
from steadfact.local.moto_aws import Stack
from steadfact_judge import JudgeError
from tests.support.api import Deployment


def test_a_failing_judge_emits_enough_of_the_metric_that_its_alarm_watches(local_store, monkeypatch, capsys):
    alarm = properties("JudgeErrorsAlarm")
    variables = environment("Refine", Stack("endpoint", "shop", "bucket", "queue"))
    monkeypatch.setenv("POWERTOOLS_METRICS_NAMESPACE", variables["POWERTOOLS_METRICS_NAMESPACE"])
    deployment = Deployment(local_store, metrics=variables["STEADFACT_METRICS"])
    deployment.models.judge.error = JudgeError("BACKEND")

    deployment.user().say("My city is Leeds.")

    lines = [line for line in map(json.loads, capsys.readouterr().out.splitlines()) if alarm["MetricName"] in line]
    assert sum(sum(line[alarm["MetricName"]]) for line in lines) > alarm["Threshold"]
    [emitted] = lines[0]["_aws"]["CloudWatchMetrics"]
    assert emitted["Namespace"] == alarm["Namespace"]["Fn::Sub"].replace("${AWS::StackName}", "shop")
    assert [{"Name": name, "Value": lines[0][name]} for name in emitted["Dimensions"][0]] == alarm["Dimensions"]
