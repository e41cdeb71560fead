"""`never_store` with the real models."""

from steadfact.local.runtime import local_settings
from steadfact_core.models import Models
from steadfact_models.prepare import prepare
from tests.support.api import Deployment
from tests.support.remains import holding, in_folder


def test_health_leaves_no_byte_and_the_rest_is_remembered(local_store, tmp_path, caplog):
    models = Models(local_settings())
    prepare(models.store)
    kim = Deployment(local_store, models, policy="never_store: [health]").user()

    assert kim.say("I take sertraline for anxiety. I live in Leeds.")["status"] == "completed"
    assert not holding(in_folder(tmp_path / "data"), "sertraline")
    kim.say("Noted: sertraline. Talk soon!", role="assistant")
    kim.say("What is the usual dose of ibuprofen?", conversation="b")
    kim.say('{"patient": "Kim", "diagnosis": "type 2 diabetes"}', role="tool", conversation="b")
    assert kim.send("POST", "/memories", {"text": "I have asthma.", "source": "form"}).status == 409

    assert kim.versions() == [[("I live in Leeds.", "active")]]
    remains = in_folder(tmp_path / "data") | {"log": caplog.text.encode()}
    assert not [word for word in ("sertralin", "anxiet", "ibuprofen", "diabet", "asthma") if holding(remains, word)]
