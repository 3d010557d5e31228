# In the repository's settings, set Pages to "GitHub Actions". Then run this from the Actions tab.
name: Pages
on:
  workflow_dispatch:
    inputs:
      graded:
        description: Keep every correction out of the site
        type: boolean
        default: true
      exercises:
        description: The exercises or parts to release, earlier weeks included, with commas; or all
        required: true
      reveal:
        description: The corrections to show to everyone, with commas
permissions:
  contents: read
  pages: write
  id-token: write
concurrency: pages
jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - name: Install the package, from this clone or as this course asks
        run: if [ -f requirements.txt ]; then pip install -r requirements.txt; else pip install .; fi
      - run: ai-rl site public --exercises "$EXERCISES" ${REVEAL:+--reveal "$REVEAL"} ${{ inputs.graded && '--graded' || '' }}
        env:
          EXERCISES: ${{ inputs.exercises }}
          REVEAL: ${{ inputs.reveal }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
      - id: deployment
        uses: actions/deploy-pages@v5
