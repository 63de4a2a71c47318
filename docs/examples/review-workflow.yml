# Save this as .github/workflows/gauntlet.yml on the default branch.
name: Gauntlet

# With this event GitHub takes the workflow from the default branch, so a pull request cannot change it.
# The job has secrets: add no step that checks out or runs the pull request's code.
on:
  pull_request_target:
    types: [opened, reopened, synchronize, labeled]

permissions: {}

jobs:
  review:
    # A review costs money. A fork's pull request gets one each time that a maintainer adds the label.
    if: >-
      github.event.label.name == 'gauntlet' ||
      (github.event.action != 'labeled' && github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
      pull-requests: write
    concurrency:
      group: gauntlet-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    steps:
      # Name the repository that holds Gauntlet, and the whole id of one of its commits.
      - uses: OWNER/gauntlet@COMMIT
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          budget-usd: 5
          fail-on: important
