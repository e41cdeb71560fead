# Needs only make and Python 3.11 or later. `make` lists the targets.

PYTHON ?= python3
STACK ?= steadfact
# The Python that Lambda runs, if it is here. With it the layers are byte-compiled, which shortens a cold start.
LAMBDA_PYTHON ?= $(shell PYENV_VERSION=3.13 python3.13 -c 'import sys; print(sys.executable)' 2>/dev/null)

BIN := .venv/bin
DEPLOYMENT = $(if $(POLICY),--policy "$(POLICY)") $(STACK) $(PARAMETERS)
TS := tools/typescript
NPM := cd $(TS) && npm
SAM = PATH="$(CURDIR)/$(BIN):$$PATH" LAMBDA_PYTHON="$(LAMBDA_PYTHON)" .venv-sam/bin/sam
LOCK := $(BIN)/uv pip compile --quiet --custom-compile-command "make lock" --annotation-style line $(ARGS)
LOCK_LAYER := $(LOCK) --python-version 3.13 --python-platform x86_64-manylinux_2_34 --only-binary :all: \
	--constraints requirements/dev.txt --excludes requirements/unused-on-lambda.txt --no-annotate

export AWS_EC2_METADATA_DISABLED ?= true
export HF_HUB_DISABLE_TELEMETRY := 1
export ORT_DISABLE_TELEMETRY := 1
export SAM_CLI_TELEMETRY := 0
export UV_SYSTEM_CERTS ?= 1

.PHONY: help setup models demo test lint build smoke wheel image-test llama package typescript preflight deploy sam-local bench judge openapi lock

help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-10s %s\n", $$1, $$2}' Makefile

setup: .venv/installed ## Install everything into .venv

models: setup ## Download and prepare the models, once
	@$(BIN)/python -m steadfact_models.prepare

demo: setup ## Play a conversation through the real handlers
	@$(BIN)/steadfact demo

test: models .venv/memos-client ## Run the tests
	$(BIN)/pytest $(ARGS)

lint: setup ## Check the style, the types, the imports and the template
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cfn-lint template.yaml

build: setup .venv-sam/installed ## Build the functions and layers, and check their sizes
	$(SAM) validate --lint --region us-east-1
	$(SAM) build
	@$(BIN)/python -m scripts.check_sizes

smoke: build models ## Run the built functions under Lambda's emulator (Linux x86_64, Python 3.13)
	$(if $(LAMBDA_PYTHON),,$(error This needs Python 3.13: put python3.13 on the PATH, or set LAMBDA_PYTHON))
	$(BIN)/uv pip install --quiet --python "$(LAMBDA_PYTHON)" --target .aws-sam/runtime -r requirements/emulator.txt
	LAMBDA_PYTHON="$(LAMBDA_PYTHON)" $(BIN)/pytest tests/built/test_functions.py $(ARGS)

wheel: models ## Build the wheel into dist/, and try it outside the checkout
	$(BIN)/uv build --quiet --wheel --clear
	$(BIN)/pytest tests/built/test_wheel.py $(ARGS)

image-test: models ## Run the Dockerfile's commands and its server, without Docker (Linux)
	$(BIN)/pytest tests/built/test_image.py $(ARGS)

llama: models ## Test the openai judge against a real llama.cpp (needs llama-server; downloads a model of 0.7 GB)
	PATH="$$PATH:$(CURDIR)/.venv-llama/bin" $(BIN)/pytest tests/llama $(ARGS)

package: $(TS)/node_modules/installed ## Pack the TypeScript package into dist/ (needs Node)
	rm -rf $(TS)/dist dist/*.tgz && mkdir -p dist
	$(NPM) pack --loglevel error --pack-destination ../../dist

typescript: setup package ## Check and test the TypeScript package, and try it outside the checkout (Node 22.18 or later)
	$(NPM) run --silent lint
	$(NPM) test --silent
	$(BIN)/pytest tests/built/test_package.py $(ARGS)

preflight: setup
	@$(BIN)/python -m scripts.preflight $(DEPLOYMENT)

deploy: preflight build models ## Deploy to AWS, upload the models and print the first key
	@$(BIN)/python -m scripts.deploy $(DEPLOYMENT)

sam-local: build models ## Run moto, with the models in its bucket, for `sam local`
	@$(BIN)/python -m scripts.sam_local $(ARGS)

bench: models ## Run the benchmarks
	$(BIN)/python -m tests.benchmarks $(ARGS)

judge: models ## Train the embedded judge again (installs PyTorch); it resumes if stopped
	$(BIN)/pip install -r layers/judge/training/requirements.txt
	$(BIN)/python -m training $(ARGS)
	$(BIN)/python -m training.evaluate
	$(BIN)/python -m tests.benchmarks.lives

openapi: setup $(TS)/node_modules/installed ## Write the OpenAPI document and the TypeScript types again (needs Node)
	$(BIN)/python -m steadfact.local.openapi
	$(NPM) run --silent generate

lock: $(BIN)/uv ## Pin the dependencies again; ARGS=--upgrade moves them forward
	$(LOCK) --universal --python-version 3.11 pyproject.toml --all-extras --group dev -o requirements/dev.txt
	$(LOCK) --universal --python-version 3.11 --group sam -o requirements/sam.txt
	$(LOCK) --universal --python-version 3.13 --group emulator -o requirements/emulator.txt
	$(LOCK_LAYER) layers/core/requirements.in -o layers/core/requirements.txt
	$(LOCK_LAYER) layers/judge/requirements.in --excludes layers/core/requirements.txt -o layers/judge/requirements.txt
	$(LOCK_LAYER) layers/models/requirements.in --excludes layers/core/requirements.txt -o layers/models/requirements.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements/dev.txt uv

.venv/installed: pyproject.toml requirements/dev.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python .venv -r requirements/dev.txt --editable .
	@touch $@

# The tests need only its HTTP client. The rest of it pins versions that clash with the lock.
.venv/memos-client: | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python .venv --no-deps MemoryOS==2.0.33
	@touch $@

$(TS)/node_modules/installed: $(TS)/package-lock.json
	$(NPM) ci --loglevel error --prefer-offline
	@touch $@

.venv-sam/installed: requirements/sam.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python .venv .venv-sam
	$(BIN)/uv pip install --quiet --python .venv-sam -r requirements/sam.txt
	@touch $@
