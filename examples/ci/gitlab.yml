# For .gitlab-ci.yml. The runners have the GPU, its driver and opcts; the repository has baseline.txt.
stages: [run, gate]

shard:
  stage: run
  tags: [gpu]
  parallel: 4
  script:
    # Exit code 1 is left to the gate, which sees every shard's failures together.
    - >-
      opcts run --level full --baseline baseline.txt
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX" || test $? -eq 1
  artifacts:
    when: always
    paths: [shards/]

gate:
  stage: gate
  tags: [gpu]
  when: always
  script:
    - opcts merge shards/* --baseline baseline.txt --out merged
  artifacts:
    when: always
    paths: [merged/]
    reports:
      junit: merged/junit.xml
