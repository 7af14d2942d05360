# Lets a developer with no cluster access ask why a run waited or failed. Copy it to .github/workflows/, and set
# these repository variables:
#   FORENSICS_SOURCE   what pip installs, such as git+https://HOST/OWNER/REPO@TAG
#   FORENSICS_STORE    s3://bucket/prefix
#   FORENSICS_ROLE     an AWS role that may only list and read that prefix
#   FORENSICS_REGION   the bucket's region
name: Explain a run

on:
  workflow_dispatch:
    inputs:
      run:
        description: The URL of the run or job
        type: string
        required: true

permissions:
  actions: read
  id-token: write

jobs:
  explain:
    # Not one of ARC's runners: they may be what is broken.
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install forensics
        env:
          SOURCE: ${{ vars.FORENSICS_SOURCE }}
        run: pip install "$SOURCE"
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.FORENSICS_ROLE }}
          aws-region: ${{ vars.FORENSICS_REGION }}
      - name: Write the verdict to the job summary
        env:
          # Through a variable and after --, so that the input can be neither shell code nor a flag.
          RUN_URL: ${{ inputs.run }}
          FORENSICS_STORE: ${{ vars.FORENSICS_STORE }}
          GITHUB_TOKEN: ${{ github.token }}
        run: forensics explain --format markdown -- "$RUN_URL" >> "$GITHUB_STEP_SUMMARY"
