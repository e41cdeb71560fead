from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock, patch

import boto3
import pytest
from boto3.exceptions import RetriesExceededError
from botocore.client import BaseClient
from botocore.exceptions import ConnectTimeoutError
from moto import mock_aws

from steadfact_models import ModelStore, ModelUnavailable
from steadfact_models.catalog import ENCODER, JUDGE, TOKENIZER

BUCKET = "steadfact-weights"
TOKENIZER_KEY = f"models/{ENCODER.folder}/{TOKENIZER}"


@pytest.fixture
def s3(monkeypatch):
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    with mock_aws():
        client = boto3.client("s3")
        client.create_bucket(Bucket=BUCKET)
        yield client


@pytest.fixture
def function_store(s3, tmp_path):
    """An empty store whose bucket holds the encoder."""
    laptop = ModelStore(tmp_path / "laptop")
    (laptop.folder / ENCODER.folder).mkdir(parents=True)
    for file in ENCODER.files:
        (laptop.folder / ENCODER.folder / file).write_text(f"bytes of {file}")
    laptop.upload(BUCKET)
    return ModelStore(tmp_path / "function", BUCKET)


def test_a_model_is_downloaded_on_first_use_and_only_then(s3, function_store):
    folder = function_store.locate(ENCODER)
    s3.delete_object(Bucket=BUCKET, Key=TOKENIZER_KEY)

    assert function_store.locate(ENCODER) == folder
    assert {path.name: path.read_text() for path in folder.iterdir()} == {f: f"bytes of {f}" for f in ENCODER.files}


def test_simultaneous_downloads_leave_one_whole_folder(function_store):
    with ThreadPoolExecutor(3) as pool:
        [folder] = set(pool.map(function_store.locate, [ENCODER] * 3))

    assert list(function_store.folder.iterdir()) == [folder]
    assert {path.name for path in folder.iterdir()} == set(ENCODER.files)


@pytest.mark.parametrize("keeps_checksum", [True, False])
def test_a_changed_file_is_refused_and_nothing_is_kept(s3, function_store, keeps_checksum):
    metadata = s3.head_object(Bucket=BUCKET, Key=TOKENIZER_KEY)["Metadata"] if keeps_checksum else {}
    s3.put_object(Bucket=BUCKET, Key=TOKENIZER_KEY, Body=b"other bytes", Metadata=metadata)

    with pytest.raises(ModelUnavailable, match="does not match its checksum"):
        function_store.locate(ENCODER)
    assert list(function_store.folder.iterdir()) == []


def test_a_model_missing_from_the_bucket_is_named(function_store):
    with pytest.raises(ModelUnavailable, match=f"s3://{BUCKET}/models/judge-"):
        function_store.locate(JUDGE)


@pytest.mark.parametrize("failure", [ConnectTimeoutError(endpoint_url="s3"), RetriesExceededError(TimeoutError())])
def test_a_download_that_breaks_off_leaves_the_model_unavailable(function_store, monkeypatch, failure):
    monkeypatch.setattr("boto3.s3.transfer.S3Transfer.download_file", Mock(side_effect=failure))

    with pytest.raises(ModelUnavailable, match="cannot read s3://"):
        function_store.locate(ENCODER)
    assert list(function_store.folder.iterdir()) == []


def test_uploading_an_empty_store_is_an_error(s3, tmp_path):
    with pytest.raises(ModelUnavailable, match="no prepared model"):
        ModelStore(tmp_path).upload(BUCKET)


def test_only_what_the_bucket_lacks_is_uploaded_and_with_time_for_a_slow_uplink(s3, function_store, tmp_path):
    laptop, timeouts = ModelStore(tmp_path / "laptop"), []
    assert laptop.upload(BUCKET) == 0
    s3.delete_object(Bucket=BUCKET, Key=TOKENIZER_KEY)
    (laptop.locate(ENCODER) / ENCODER.graphs[0]).write_text("prepared anew")
    make_call = BaseClient._make_api_call

    def watched(client, *args):
        timeouts.append(client.meta.config.connect_timeout)
        return make_call(client, *args)

    with patch.object(BaseClient, "_make_api_call", watched):
        assert laptop.upload(BUCKET) == 2
    assert min(timeouts) >= 60
    assert (function_store.locate(ENCODER) / ENCODER.graphs[0]).read_text() == "prepared anew"
