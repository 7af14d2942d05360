# On a tag such as v1.2.3, builds the wheel, the image and the chart, and attaches them to a release.
# With the repository variable IMAGE_REGISTRY (HOST/OWNER), it also pushes the image and the chart there. It signs in
# with the variable REGISTRY_USER and the secret REGISTRY_PASSWORD, or else with this run's token.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions: {}

defaults:
  run:
    shell: bash

env:
  REGISTRY: ${{ vars.IMAGE_REGISTRY }}

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Compare the versions
        run: |
          package=$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' forensics/__init__.py)
          chart=$(sed -n 's/^version: //p' deploy/helm/forensics/Chart.yaml)
          app=$(sed -n 's/^appVersion: //p' deploy/helm/forensics/Chart.yaml)
          if [[ "$GITHUB_REF_NAME $chart $app" != "v$package $package $package" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, the package $package, the chart $chart and its appVersion $app; make them agree"
            exit 1
          fi
          echo "VERSION=$package" >> "$GITHUB_ENV"
          echo "IMAGE=${REGISTRY:+${REGISTRY,,}/}arc-forensics" >> "$GITHUB_ENV"
      - name: Build the wheel
        run: python -m pip wheel --no-deps --wheel-dir dist .
      - name: Build the chart
        run: |
          sed -i "s|^  repository: .*|  repository: $IMAGE|" deploy/helm/forensics/values.yaml
          helm lint --strict deploy/helm/forensics
          helm package --destination dist deploy/helm/forensics
      - name: Build the image
        run: |
          docker build --tag "$IMAGE:$VERSION" --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm --read-only --tmpfs /tmp --tmpfs /data:mode=1777 --volume "$PWD/sample_logs:/samples:ro" "$IMAGE:$VERSION" \
            explain --offline --from /samples/backoff > answer
          grep -q runner-exits-early answer
          docker save "$IMAGE:$VERSION" | gzip > "dist/arc-forensics-$VERSION-image.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # Apart, so that no code of a dependency runs beside the rights to write.
  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Push the image and the chart
        if: env.REGISTRY != ''
        env:
          REGISTRY_USER: ${{ vars.REGISTRY_USER || github.actor }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$REGISTRY_USER" --password-stdin <<< "$REGISTRY_PASSWORD"
          helm registry login "${REGISTRY%%/*}" --username "$REGISTRY_USER" --password-stdin <<< "$REGISTRY_PASSWORD"
          docker load --input dist/*-image.tar.gz
          docker push "${REGISTRY,,}/arc-forensics:${GITHUB_REF_NAME#v}"
          helm push dist/forensics-*.tgz "oci://${REGISTRY,,}/charts"
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
