# Builds the magazine, verifies it and deploys it to GitHub Pages. Set up two things once:
#   1. Settings > Pages > Source: GitHub Actions.
#   2. Settings > Secrets and variables > Actions > Variables: AXY_SOURCE, where axy comes from:
#      git+https://github.com/OWNER/REPO@COMMIT, a wheel's https:// address, or ./a/path here.
name: Pages

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read
  pages: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install axy
        env:
          AXY_SOURCE: ${{ vars.AXY_SOURCE }}
        # A bare name would install whichever package a stranger has published under it.
        run: |
          case "$AXY_SOURCE" in
            git+https://* | https://* | ./*) python -m pip install "$AXY_SOURCE" ;;
            *)
              echo "::error::Set the repository variable AXY_SOURCE to where axy comes from: git+https://github.com/OWNER/REPO@COMMIT, a wheel's https:// address, or ./a/path in this repository."
              exit 1
              ;;
          esac
      - id: pages
        uses: actions/configure-pages@v6
      - run: axy build --url "$SITE_URL"
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - run: axy verify public
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
