# `make` builds sandgate, writes the DE2 project and checks a scene. `make test` runs the tests.
# Both install the outside tools that they miss.

TARGET := $(or $(CARGO_TARGET_DIR),target)
SANDGATE := $(TARGET)/release/sandgate
EXAMPLES := examples/logo examples/fire
TEST := cargo test --locked --workspace
SUITE := $(TEST) --test suite --

.PHONY: all build tools build-tools test-tools test test-slow test-long lint prove fit sizes bitstreams ulx3s de10-lite de1-soc generic mutants de2-115 bench install-check animations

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

# The crates' own tests take a minute, so they come before the suite, which needs the simulators.
test: test-tools
	$(TEST) --no-run
	$(TEST) --no-fail-fast --lib --test '[!s]*'
	$(TEST) --doc
	$(TEST) --no-fail-fast --test 's*'

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	for example in $(EXAMPLES); do \
	    cp Cargo.lock $$example && cargo fmt --check --manifest-path $$example/Cargo.toml && \
	    cargo clippy --manifest-path $$example/Cargo.toml --target-dir $(TARGET) --all-targets -- -D warnings || exit; done

# The formal proofs alone. `make test` includes them.
prove: test-tools
	$(SUITE) proofs::

# Each design adds its own steps to these targets: `fit`, `bitstreams` on the smallest ULX3S that it fits, and
# `animations`, which remakes its committed pictures.
include designs/*/design.mk

# These take too long for every change. docs/verification.md and docs/speed.md describe them.
test-slow: test-tools
	$(SUITE) --ignored slow_

# Every ignored test: the slow ones, and those of the targets below.
test-long: test-tools
	$(SUITE) --ignored

mutants: test-tools
	$(SUITE) --ignored mutants:: --nocapture --test-threads 1

de2-115: test-tools
	$(SUITE) --ignored the_de2_115

ulx3s de10-lite de1-soc generic: test-tools
	$(SUITE) --ignored on_the_$(subst -,_,$@)

sizes: test-tools
	$(SUITE) --ignored sizes:: --nocapture

# The benchmark times the last release beside today's code.
RELEASE := e978c24
RELEASED := $(abspath $(TARGET))/$(RELEASE)/target/release/sandgate

$(abspath $(TARGET))/$(RELEASE)/target/release/sandgate:
	mkdir -p $(TARGET)/$(RELEASE) && git archive $(RELEASE) | tar -x -C $(TARGET)/$(RELEASE)
	cd $(TARGET)/$(RELEASE) && cargo build --locked --release --target-dir target

bench: test-tools $(if $(filter release,$(or $(SECTIONS),release)),$(RELEASED))
	RELEASED=$(RELEASED) cargo bench --locked --bench speed -- $(SECTIONS)

install-check: tools
	sh scripts/check-install.sh
