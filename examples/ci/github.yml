# For .github/workflows/. The runners have the GPU, its driver and opcts; the repository has baseline.txt.
name: opcts
on: [push, pull_request]
permissions:
  contents: read

jobs:
  shard:
    runs-on: [self-hosted, linux]
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      # Exit code 1 is left to the gate, which sees every shard's failures together.
      - run: >-
          opcts run --level full --baseline baseline.txt
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shard || test $? -eq 1
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          overwrite: true

  gate:
    needs: shard
    # A skipped job would count as a passed check.
    if: always()
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: opcts merge shards/* --baseline baseline.txt --out merged
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: merged
          overwrite: true
