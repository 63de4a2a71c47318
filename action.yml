name: Gauntlet Review
description: Has critics review a pull request, and reports in the job's summary, in annotations and in one comment.
branding:
  icon: shield
  color: gray-dark

inputs:
  anthropic-api-key:
    description: The value of ANTHROPIC_API_KEY
  openai-api-key:
    description: The value of OPENAI_API_KEY
  gemini-api-key:
    description: The value of GEMINI_API_KEY
  github-token:
    description: Fetches the pull request, and writes the comment
    default: ${{ github.token }}
  model:
    description: Such as claude-opus-5-5 or openai:ID
  judge-model:
    description: The model that gives verdicts
  effort:
    description: low, medium, high, xhigh or max
  depth:
    description: lite, standard or full
  criteria:
    description: A file of the base branch that says what a pull request must do, one criterion on each line
  scope:
    description: A YAML file of the base branch with the lists allow and forbid
  setup:
    description: The command that prepares each copy, such as npm ci
  hosts:
    description: What commands may read from, with commas between them
  checks:
    description: One NAME=COMMAND on each line, in place of those that are detected in the base branch
  commands:
    description: sandboxed, or off to run none of the pull request's code
    default: sandboxed
  budget-usd:
    description: The total in dollars at which the review stops, and the job fails
  budget-requests:
    description: The total of requests at which the review stops, and the job fails
  fail-on:
    description: Also fails the job for a finding that is at least critical, important or minor. Or never
  comment:
    description: With false, the pull request gets no comment
    default: 'true'

outputs:
  ending:
    description: READY or BLOCKED. Empty if the review did not end
    value: ${{ steps.publish.outputs.ending }}
  report:
    description: The path of the whole report, as Markdown
    value: ${{ steps.publish.outputs.report }}
  sarif:
    description: The path of the findings, as SARIF. Empty if the review did not start
    value: ${{ steps.publish.outputs.sarif }}

# No step works in the job's workspace, and none is given both a model's key and the token.
runs:
  using: composite
  steps:
    - id: build
      name: Build Gauntlet
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/build.mjs

    - id: sandbox
      name: Prepare the sandbox
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/prepare-runner.mjs
      env:
        INPUT_COMMANDS: ${{ inputs.commands }}

    - id: fetch
      name: Fetch the pull request
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node dist/cli.js action fetch
      env:
        GH_TOKEN: ${{ inputs.github-token }}

    - id: review
      name: Review
      shell: bash
      working-directory: ${{ github.action_path }}
      # With exec, the signal that cancels a job reaches Gauntlet, which then stops spending.
      run: exec node dist/cli.js action review
      env:
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key || env.ANTHROPIC_API_KEY }}
        OPENAI_API_KEY: ${{ inputs.openai-api-key || env.OPENAI_API_KEY }}
        GEMINI_API_KEY: ${{ inputs.gemini-api-key || env.GEMINI_API_KEY }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_JUDGE_MODEL: ${{ inputs.judge-model }}
        INPUT_EFFORT: ${{ inputs.effort }}
        INPUT_DEPTH: ${{ inputs.depth }}
        INPUT_CRITERIA: ${{ inputs.criteria }}
        INPUT_SCOPE: ${{ inputs.scope }}
        INPUT_SETUP: ${{ inputs.setup }}
        INPUT_HOSTS: ${{ inputs.hosts }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_COMMANDS: ${{ inputs.commands }}
        INPUT_BUDGET_USD: ${{ inputs.budget-usd }}
        INPUT_BUDGET_REQUESTS: ${{ inputs.budget-requests }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}

    - id: publish
      name: Write the summary and the comment
      if: ${{ !cancelled() && steps.build.outcome == 'success' }}
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node dist/cli.js action publish
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.github-token }}
        INPUT_COMMENT: ${{ inputs.comment }}
