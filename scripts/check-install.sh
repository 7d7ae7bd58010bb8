#!/bin/sh
# Installs the committed sandgate in each of three ways and without its window, and runs `gen` and `diff` with it outside the checkout.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet . "$scratch/clone"
# One build folder serves them all, so that dependencies compile once.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$scratch/target}"

install() {
    way=$1
    shift
    cargo install --quiet --root "$scratch/$way" "$@"
}

cd "$scratch/clone"
install path --locked --path .
install bare --locked --path . --no-default-features --features designs
install git --locked --git "file://$scratch/clone" sandgate

cargo package --quiet --workspace --no-verify
mkdir "$scratch/crates"
cd "$scratch/crates"
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do tar -xzf "$crate"; done
{
    echo "[patch.crates-io]"
    for library in sandgate-[a-z]*; do echo "${library%-*} = { path = \"$PWD/$library\" }"; done
} >patch.toml
install package --config "$PWD/patch.toml" --path sandgate-[0-9]*

rm -rf "$scratch/clone" "$scratch/crates"
for way in path bare git package; do
    cd "$scratch/$way"
    bin/sandgate gen --out project
    bin/sandgate diff demo --frames 3 --rtl project
done
