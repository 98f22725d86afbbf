# Needs only Python 3.11 or later. Each target installs what it lacks: packages into .venv and clients/node_modules,
# and the servers, Node and grpcurl into the user's cache.

PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python3.14 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
# The end-to-end tests mostly wait, so more workers than cores pay off. 0 runs the tests in pytest's own process.
WORKERS ?= 4
ARGS ?=

BIN := .venv/bin
INSTALL = $(or $(PYTHON),$(error Inktable needs Python 3.11 or later: install it, or pass PYTHON=/path/to/python)) \
	scripts/install.py
CLIENTS := $(BIN)/python scripts/build_clients.py
WITH_NODE := $(BIN)/python scripts/nodejs.py
# Biome scans for import cycles from the folder that it runs in, which must hold its configuration.
# Each worker would otherwise compile every test again, and idle threads of NumPy and NATS would spin on other cores.
TEST_ENV := PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 GOMAXPROCS=1
BIOME := cd clients && ../$(BIN)/python ../scripts/nodejs.py node_modules/.bin/biome
PEERS_JS := $(filter-out bench/peers/node_modules/%,$(wildcard bench/peers/*.js bench/peers/*/*.js))
EXAMPLES_WEB := $(wildcard $(patsubst %,examples/*/*.%,js css json))
COMPILE := $(BIN)/uv pip compile --quiet --universal --all-extras --python-version 3.11 --custom-compile-command "make lock"
API_IMAGE := tests/compatibility/api.binpb
# The internal messages that JetStream holds. All that they contain comes with them. A test checks this list.
STORED := ApiKey Erasure Evidence EvidenceInk FeedBatch GameMetadata IdentityOrigin LogEntry MatchState Pulse ReportRecord Retired RevocationRecord RoomCommit RoomState SeasonRecord WebhookRecord
# The tests of ink and of the live channel, which are all that the kernel can change.
KERNEL_TESTS := tests/unit/gateway $(patsubst %,tests/e2e/test_%.py,ink websocket bad_requests secrets seat_limits takedowns)

.DEFAULT_GOAL := help
.PHONY: help run web kernel test test-fallback test-python-kernel fuzz chaos bench lint check-deploy format generate \
	freeze lock install install-runtime

# These would otherwise run on the Python kernel unnoticed, on a machine that cannot build the compiled one.
kernel test test-fallback chaos bench: export INKTABLE_KERNEL ?= compiled

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-20s%s\n", $$1, $$2 }' Makefile

run: web ## Start the server; ARGS="--port 9000" goes to `inktable serve`
	@exec $(BIN)/inktable serve $(ARGS)

web: install-runtime ## Build the TypeScript SDK and the web app, if their sources changed
	@$(CLIENTS) build

kernel: install-runtime ## Compile the gateway's kernel if its source changed, and fail if that cannot be done
	@$(BIN)/python scripts/build_kernel.py

test: install ## Run the tests; ARGS="tests/unit -x" goes to pytest, and skips the TypeScript unit tests
	@$(BIN)/python scripts/install_servers.py
	@$(BIN)/python -m scripts.install_browsers
	@$(BIN)/python scripts/install_grpcurl.py
	@$(BIN)/python scripts/build_lexicons.py
	@$(CLIENTS) build
	$(if $(ARGS),,$(WITH_NODE) npm --prefix clients test)
	$(TEST_ENV) $(WITH_NODE) $(BIN)/pytest -n $(WORKERS) --dist loadgroup $(ARGS)

test-fallback: install ## Run the store, backup and compatibility tests on NATS 2.10, the fallback
	nats=$$($(BIN)/python scripts/install_servers.py --fallback) && \
		INKTABLE_NATS_SERVER=$$nats $(TEST_ENV) $(BIN)/pytest -n $(WORKERS) --dist loadgroup -m both_nats $(ARGS)

test-python-kernel: install ## Run the ink and live-channel tests on the Python kernel
	@$(BIN)/python scripts/install_servers.py
	INKTABLE_KERNEL=python $(TEST_ENV) $(BIN)/pytest -n $(WORKERS) --dist loadgroup $(KERNEL_TESTS) $(ARGS)

fuzz: install ## Fuzz the compiled kernel under AddressSanitizer; ARGS="--seconds 600 --seed 1"
	@$(BIN)/python scripts/sanitize_kernel.py -m tests.fuzz_kernel $(ARGS)

chaos: install ## Play games on a failing cluster and check the log; ARGS="--games 100 --seed 1"
	@$(BIN)/python -m chaos $(ARGS)

bench: install ## Measure the server beside Colyseus and boardgame.io; ARGS=--quick is one short pass
	@$(BIN)/python -m bench $(ARGS)

lint: install ## Check style, types, imports, the protos, their compatibility and the generated code
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/cython-lint $(wildcard services/inktable_gateway/kernel/*.pyx services/inktable_gateway/kernel/*.px[di])
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python scripts/check_game_names.py
	$(BIN)/buf lint
	$(BIN)/buf breaking --against $(API_IMAGE)
	$(BIN)/python scripts/generate.py --check
	@$(CLIENTS) install
	$(WITH_NODE) npm --prefix clients run lint
	$(BIOME) ci $(PEERS_JS:%=../%) $(EXAMPLES_WEB:%=../%)

check-deploy: install ## Validate deploy/ with a Kubernetes API server, Compose and promtool
	@$(BIN)/python -m scripts.check_deploy

format: install ## Sort imports and format the Python and TypeScript code
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .
	@$(CLIENTS) install
	$(WITH_NODE) npm --prefix clients run format
	$(BIOME) check --write $(PEERS_JS:%=../%) $(EXAMPLES_WEB:%=../%)

generate: install ## Generate the Python and TypeScript code for the protos, their reference and openapi.json
	$(BIN)/python scripts/generate.py

freeze: install web ## Add the API's new calls and names to those that every later release must keep
	test ! -e $(API_IMAGE) || $(BIN)/buf breaking --against $(API_IMAGE)
	$(BIN)/buf build --exclude-source-info --type inktable.v1 $(STORED:%=--type inktable.internal.v1.%) -o $(API_IMAGE)
	$(BIN)/python -m tests.compatibility.names

lock: ## Lock pyproject.toml's dependencies into requirements/; ARGS=--upgrade takes newer versions
	@$(INSTALL) uv
	$(COMPILE) pyproject.toml --group dev -o requirements/dev.txt $(ARGS)
	$(COMPILE) pyproject.toml --constraints requirements/dev.txt --no-annotate -o requirements/runtime.txt

install: ## Install Inktable and the development tools into .venv
	@$(INSTALL) dev

install-runtime:
	@$(INSTALL) runtime
