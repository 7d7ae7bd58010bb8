name: sandgate
description: Checks the pictures of a Verilog design on a simulated board, against saved frames or a model

inputs:
  rtl:
    description: The project, as a folder, a .qsf, an info.yaml or one Verilog file
    default: .
  expect:
    description: A folder of saved frames. Give this or `model`
  model:
    description: A command that draws each frame
  arguments:
    description: Any more arguments for `sandgate diff`, such as a scene or --strict, with spaces between
  report:
    description: The name of the artifact that holds the report of a failed check
    default: sandgate-report

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        sh scripts/install-tools.sh simulate
        echo "hash=$(find . -type f -not -path './.git/*' -not -path './target/*' | sort | xargs cat | sha256sum | cut -c1-32)" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      id: program
      with:
        path: ${{ runner.temp }}/sandgate
        key: sandgate-${{ runner.os }}-${{ steps.source.outputs.hash }}
    - if: steps.program.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95.0 --profile minimal
        cargo +1.95.0 install --locked --no-default-features --features designs --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/sandgate"
    # The inputs pass through the environment, so that the shell never runs their text.
    - shell: bash
      env:
        RTL: ${{ inputs.rtl }}
        EXPECT: ${{ inputs.expect }}
        MODEL: ${{ inputs.model }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: PATH="$RUNNER_TEMP/sandgate/bin:$PATH" sh "$GITHUB_ACTION_PATH/scripts/action.sh"
    - if: failure()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.report }}
        path: ${{ runner.temp }}/sandgate-report
