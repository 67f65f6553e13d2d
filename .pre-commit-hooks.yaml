# Builds toolscore from this repository on first use. It is built as a wheel, since pre-commit's
# `rust` language would ignore Cargo.lock.
- id: toolscore-check
  name: toolscore check
  description: Checks MCP config files for secrets, and for what each harness would not load
  language: python
  entry: toolscore check
  require_serial: true
  files: &files |
    (?x) ^mcp\.json$ | (^|/)(
      \.agents/mcp_config\.json
      | \.amp/settings\.json
      | \.amp/settings\.jsonc
      | \.claude-plugin/marketplace\.json
      | \.claude-plugin/plugin\.json
      | \.claude/\.mcp\.json
      | \.claude/mcp-servers\.json
      | \.claude/mcp\.json
      | \.claude/mcp_servers\.json
      | \.claude/settings\.json
      | \.claude/settings\.local\.json
      | \.claude\.json
      | \.codex-plugin/plugin\.json
      | \.codex/config\.json
      | \.codex/config\.toml
      | \.codex/mcp\.json
      | \.codex/mcp\.toml
      | \.codex/settings\.json
      | \.codex\.toml
      | \.cursor-plugin/plugin\.json
      | \.cursor/\.mcp\.json
      | \.cursor/mcp\.json
      | \.cursor/mcp\.jsonc
      | \.cursor/mcp_config\.json
      | \.cursor/rules/mcp\.json
      | \.cursor/settings\.json
      | \.devin/config\.json
      | \.devin/config\.local\.json
      | \.devin/mcp_config\.json
      | \.gemini/mcp\.json
      | \.gemini/settings\.json
      | \.gemini/settings\.jsonc
      | \.gemini/settings\.local\.json
      | \.github/mcp\.json
      | \.github/plugin/plugin\.json
      | \.kiro/mcp\.json
      | \.kiro/settings/mcp\.json
      | \.mcp\.json
      | \.mcp\.jsonc
      | \.opencode/config\.json
      | \.opencode/mcp\.json
      | \.opencode/opencode\.json
      | \.opencode/opencode\.jsonc
      | \.opencode/settings\.json
      | \.opencode\.json
      | \.opencode\.jsonc
      | \.pi/mcp\.json
      | \.pi/settings\.json
      | \.plugin/plugin\.json
      | \.vscode/mcp\.json
      | \.zed/settings\.json
      | codex\.toml
      | gemini-extension\.json
      | opencode\.json
      | opencode\.jsonc
      | plugin\.json
    )$
  exclude: &exclude (^|/)(node_modules|\.venv|vendor|target)/

# Runs the toolscore that is on PATH.
- id: toolscore-check-system
  name: toolscore check
  description: The same check, with an installed toolscore
  language: system
  entry: toolscore check
  require_serial: true
  files: *files
  exclude: *exclude
