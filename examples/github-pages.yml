# Publishes Tensor Tutor on GitHub Pages, at every push. docs/site.md has the steps.
# Copy this file to .github/workflows/pages.yml in your copy of the repository.
name: Publish Tensor Tutor

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install .
      # For lessons of your own, add: --course my-course
      - run: tensor-tutor site --out site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4
