# `make` builds sandgate, writes the DE2 project and checks a scene. `make test` runs the tests.
# Both install the outside tools that they miss.

SANDGATE := $(or $(CARGO_TARGET_DIR),target)/release/sandgate
TEST := cargo test --locked --workspace

.PHONY: all build tools test-tools test lint prove fit mutants soak de2-115 bench install-check quartus animations

all: tools build
	$(SANDGATE) gen --out out/quartus
	$(SANDGATE) diff demo --out out/diff

build:
	cargo build --locked --release

tools:
	@sh scripts/install-tools.sh simulate

test-tools:
	@sh scripts/install-tools.sh test

test: test-tools
	$(TEST) --no-fail-fast

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings

# The formal proofs alone. `make test` includes them.
prove: test-tools
	$(TEST) --test proofs

fit: test-tools build
	$(SANDGATE) fit --rules classic
	$(SANDGATE) fit --rules pyro

# These five take too long for CI. docs/verification.md and docs/speed.md describe them.
mutants: test-tools
	$(TEST) --test mutants -- --ignored --nocapture

soak: tools
	$(TEST) --test agreement -- --ignored --nocapture

de2-115: test-tools
	$(TEST) --test project -- --ignored

bench: tools
	cargo bench --locked --bench speed -- $(SECTIONS)

install-check: tools
	sh scripts/check-install.sh

# These two remake files that are committed.
quartus: build
	$(SANDGATE) gen --out quartus/de2 --force

animations: tools build
	$(SANDGATE) sim default --frames 720 --every 6 --gif docs/images/classic.gif
	$(SANDGATE) sim demolition --frames 330 --every 3 --gif docs/images/pyro.gif
