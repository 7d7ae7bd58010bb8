# `make` builds sandgate, writes the DE2 project and checks a scene. `make test` runs the tests.
# Both install the outside tools that they miss.

TARGET := $(or $(CARGO_TARGET_DIR),target)
SANDGATE := $(TARGET)/release/sandgate
EXAMPLES := examples/logo examples/fire
TEST := cargo test --locked --workspace
SUITE := $(TEST) --test suite --

.PHONY: all build tools build-tools test-tools test test-slow test-long lint prove fit bitstreams ulx3s mutants faults soak de2-115 bench install-check quartus animations

all: tools build
	$(SANDGATE) gen --out out/quartus
	$(SANDGATE) diff demo --out out/diff

build:
	cargo build --locked --release

tools:
	@sh scripts/install-tools.sh simulate

test-tools:
	@sh scripts/install-tools.sh test

build-tools:
	@sh scripts/install-tools.sh build

test: test-tools
	$(TEST) --no-fail-fast

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	for example in $(EXAMPLES); do \
	    cp Cargo.lock $$example && cargo fmt --check --manifest-path $$example/Cargo.toml && \
	    cargo clippy --manifest-path $$example/Cargo.toml --target-dir $(TARGET) --all-targets -- -D warnings || exit; done

# The formal proofs alone. `make test` includes them.
prove: test-tools
	$(SUITE) proofs::

fit: test-tools build
	$(SANDGATE) fit --rules classic
	$(SANDGATE) fit --rules pyro
	$(SANDGATE) fit --rules momentum
	$(SANDGATE) fit --design waterfall
	$(SANDGATE) fit --design bodies

# Every design and rule set, on the smallest ULX3S that it fits. It fails if one misses a clock.
bitstreams: build-tools build
	for rules in classic starter life wireworld pyro; do \
	    $(SANDGATE) build --board ulx3s-12f --rules $$rules --out out/bitstreams/$$rules || exit; done
	$(SANDGATE) build --board ulx3s-45f --design bodies --out out/bitstreams/bodies
	$(SANDGATE) build --board ulx3s --rules momentum --out out/bitstreams/momentum
	$(SANDGATE) build --board ulx3s --design waterfall --out out/bitstreams/waterfall

# These take too long for CI. docs/verification.md and docs/speed.md describe them.
test-slow: test-tools
	$(SUITE) --ignored slow_

# Every ignored test: the slow ones, and those of the targets below.
test-long: test-tools
	$(SUITE) --ignored

mutants: test-tools
	$(SUITE) --ignored mutants:: --nocapture --test-threads 1

faults: tools
	$(SUITE) --ignored every_disabled_rule

soak: test-tools
	$(SUITE) --ignored soak:: --nocapture --test-threads 1

de2-115: test-tools
	$(SUITE) --ignored the_de2_115

ulx3s: test-tools
	$(SUITE) --ignored on_the_ulx3s

bench: test-tools
	cargo bench --locked --bench speed -- $(SECTIONS)

install-check: tools
	sh scripts/check-install.sh

# These two remake files that are committed.
quartus: build
	$(SANDGATE) gen --out designs/sand/quartus/de2 --force

animations: tools build
	$(SANDGATE) sim downfall --frames 420 --every 4 --gif designs/sand/images/momentum.gif
	$(SANDGATE) sim default --frames 720 --every 6 --gif designs/sand/images/classic.gif
	$(SANDGATE) sim demolition --frames 330 --every 3 --gif designs/sand/images/pyro.gif
	$(SANDGATE) sim waterfall --frames 420 --every 6 --gif designs/waterfall/images/waterfall.gif
	$(SANDGATE) sim pyramid --frames 330 --every 3 --gif designs/bodies/images/bodies.gif
