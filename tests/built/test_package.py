"""What `make typescript` ends with: the packed package, in a folder that knows nothing of the checkout."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx
import pytest
from playwright.sync_api import sync_playwright

from steadfact.local.bundle import ROOT
from tests.manual.pages import samples
from tests.support.api import Deployment
from tests.support.serving import served

[PACKAGE] = (ROOT / "dist").glob("steadfact-*.tgz")
TOOLS = ROOT / "tools/typescript/node_modules"


def install(folder, *packages):
    subprocess.run(["npm", "install", "--silent", "--prefer-offline", *packages], cwd=folder, check=True)


def type_check(folder, *files):
    options = ["--strict", "--noEmit", "--skipLibCheck", "--allowImportingTsExtensions", "--module", "nodenext"]
    node = ["--typeRoots", TOOLS / "@types", "--types", "node"]
    subprocess.run([TOOLS / ".bin/tsc", *options, *node, *files], cwd=folder, check=True)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Beside a copy of dist/, which is all of the checkout that it names."""
    top = tmp_path_factory.mktemp("outside")
    shutil.copytree(ROOT / "dist", top / "dist", ignore=shutil.ignore_patterns("*.whl"))
    folder = top / "examples/typescript"
    shutil.copytree(ROOT / "examples/typescript", folder, ignore=shutil.ignore_patterns("node_modules"))
    install(folder)
    return folder


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    (folder / "package.json").write_text(json.dumps({"type": "module"}))
    install(folder, PACKAGE)
    return folder


@contextmanager
def running(folder, **variables):
    command = ["node", "server.ts"]
    with subprocess.Popen(command, cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().split()[-1]) as application:
                yield application
        finally:
            server.terminate()


@contextmanager
def page_server(handler):
    """Yields its origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_the_examples_settings_page_and_chat_share_one_preference(example, deployment, kim):
    change = "Always use Slack for my weekly report."
    deployment.models.judge.relations["Send my weekly report by email.", change] = "update"
    deployment.models.judge.relations["Report channel: Slack", change] = "same"
    with (
        served(deployment.gateway) as url,
        running(example, PORT="0", STEADFACT_URL=url, STEADFACT_API_KEY=deployment.key) as application,
    ):
        assert "<h1>Settings</h1>" in application.get("/").text
        assert application.get("/setting").json() == {"channel": None}
        assert application.put("/setting", json={"channel": "fax"}).status_code == 400
        assert application.put("/setting", json={"channel": "email"}).json() == {"channel": "email"}
        assert "by email" in application.post("/chat", json={"text": "Send my weekly report?"}).json()["reply"]

        application.post("/chat", json={"text": change})
        deployment.drain()
        assert application.get("/setting").json() == {"channel": "Slack"}
    assert len(kim.memories()) == 1


def test_the_client_needs_no_other_package(alone, deployment, kim):
    program = """
        import { Steadfact } from "steadfact";
        const client = new Steadfact({ url: process.argv[1], apiKey: process.argv[2] });
        await client.add("kim", "My city is Leeds.", { wait: true });
    """
    with served(deployment.gateway) as url:
        subprocess.run(["node", "--input-type=module", "-e", program, url, deployment.key], cwd=alone, check=True)

    assert [each.name for each in (alone / "node_modules").glob("[!.]*")] == ["steadfact"]
    assert kim.context("Which city?") == ["My city is Leeds."]


@pytest.mark.parametrize("page", sorted({each.page for each in samples("ts")}))
def test_the_manuals_samples_type_check_and_run(example, deployment, kim, page):
    """A page's samples go on from one another."""
    program = ['import { standIn as model } from "./stand-in.ts";']
    program += [each.text for each in samples("ts") if each.page == page]
    with served(deployment.gateway) as url:
        (example / "manual.ts").write_text("\n".join(program).replace("http://127.0.0.1:8000", url))
        type_check(example, "manual.ts", "server.ts")
        variables = os.environ | {"STEADFACT_URL": url, "STEADFACT_API_KEY": deployment.key}
        subprocess.run(["node", "manual.ts"], cwd=example, env=variables, check=True)

    assert json.dumps(kim.export()["messages"][0]["content"]) in "".join(program)


def test_the_client_runs_in_a_browser_on_a_listed_origin_and_on_no_other(alone, local_store):
    files = partial(SimpleHTTPRequestHandler, directory=alone / "node_modules/steadfact/dist")
    program = """async ([url, key]) => {
        const { Steadfact } = await import("/index.js");
        const attempt = (apiKey, text) => new Steadfact({ url, apiKey, retries: 0 })
            .add("kim/张", text, { wait: true })
            .then((task) => task.decisions[0].outcome, (error) => error.name);
        return [await attempt(key, "My city is Leeds."), await attempt(key, " "), await attempt("wrong", "Hello.")];
    }"""
    with ExitStack() as running:
        listed, other = (running.enter_context(page_server(files)) for _ in range(2))
        deployment = Deployment(local_store, allowed_origins=listed)
        url = running.enter_context(served(deployment.gateway))
        chromium = running.enter_context(sync_playwright()).chromium
        page = chromium.launch(executable_path=shutil.which("chromium")).new_page()

        page.goto(other)
        assert page.evaluate(program, [url, deployment.key]) == ["Unavailable"] * 3
        assert deployment.user("kim/张").export()["messages"] == []
        page.goto(listed)
        assert page.evaluate(program, [url, deployment.key]) == ["added", "BadInput", "Unauthenticated"]
