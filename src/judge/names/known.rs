//! The well-known names.

#[rustfmt::skip]
pub const BRANDS: &[&str] = &[
    "Adobe", "Airtable", "Algolia", "Amazon", "Anthropic", "Apple", "Asana", "Atlassian", "Auth0",
    "AWS", "Azure", "BigQuery", "Bitbucket", "Brave", "Browserbase", "Canva", "ChatGPT", "CircleCI",
    "Claude", "ClickHouse", "ClickUp", "Cloudflare", "Codex", "Confluence", "Copilot", "Cursor",
    "Databricks", "Datadog", "DigitalOcean", "Discord", "Docker", "Dropbox", "Elasticsearch",
    "Facebook", "Figma", "Firebase", "Firecrawl", "Gemini", "GitHub", "GitLab", "Gmail", "Google",
    "Grafana", "HashiCorp", "Heroku", "HubSpot", "HuggingFace", "Instagram", "Intercom",
    "JetBrains", "Jira", "Kubernetes", "Linear", "LinkedIn", "Microsoft", "MongoDB", "MySQL",
    "Netlify", "Notion", "npm", "Okta", "OpenAI", "OpenCode", "Oracle", "PagerDuty", "PayPal",
    "Perplexity", "Pinecone", "Playwright", "Postgres", "PostgreSQL", "Postman", "Puppeteer",
    "PyPI", "Reddit", "Redis", "Salesforce", "SendGrid", "Sentry", "Shopify", "Slack", "Snowflake",
    "Spotify", "Stripe", "Supabase", "Tavily", "Telegram", "Terraform", "Trello", "Twilio",
    "Twitter", "Upstash", "Vercel", "WhatsApp", "YouTube", "Zapier", "Zendesk", "Zoom",
    "modelcontextprotocol",
];

/// What widely used servers are called, apart from brands.
#[rustfmt::skip]
pub const SERVERS: &[&str] = &[
    "brave-search", "chrome-devtools", "context7", "desktop-commander", "everything", "fetch",
    "filesystem", "git", "google-drive", "google-maps", "memory", "sequential-thinking", "serena",
    "sqlite", "time",
];

#[rustfmt::skip]
pub const NPM: &[&str] = &[
    "@modelcontextprotocol/inspector", "@modelcontextprotocol/server-brave-search",
    "@modelcontextprotocol/server-everything", "@modelcontextprotocol/server-filesystem",
    "@modelcontextprotocol/server-gdrive", "@modelcontextprotocol/server-github",
    "@modelcontextprotocol/server-gitlab", "@modelcontextprotocol/server-google-maps",
    "@modelcontextprotocol/server-memory", "@modelcontextprotocol/server-postgres",
    "@modelcontextprotocol/server-puppeteer", "@modelcontextprotocol/server-redis",
    "@modelcontextprotocol/server-sequential-thinking", "@modelcontextprotocol/server-slack",
    "@antv/mcp-server-chart", "@azure/mcp", "@brave/brave-search-mcp-server",
    "@browserbasehq/mcp-server-browserbase", "@cloudflare/mcp-server-cloudflare",
    "@heroku/mcp-server", "@hubspot/mcp-server", "@netlify/mcp", "@notionhq/notion-mcp-server",
    "@paypal/mcp", "@playwright/mcp", "@sentry/mcp-server", "@shopify/dev-mcp", "@stripe/mcp",
    "@supabase/mcp-server-supabase", "@upstash/context7-mcp", "@wonderwhy-er/desktop-commander",
    "chrome-devtools-mcp", "exa-mcp-server", "figma-developer-mcp", "firecrawl-mcp", "mcp-remote",
    "mcp-server-kubernetes", "mongodb-mcp-server", "supergateway", "task-master-ai", "tavily-mcp",
];

/// Normalised as the index does: in lower case, with hyphens.
#[rustfmt::skip]
pub const PYPI: &[&str] = &[
    "awslabs-aws-api-mcp-server", "awslabs-aws-documentation-mcp-server", "blender-mcp", "fastmcp",
    "markitdown-mcp", "mcp-atlassian", "mcp-clickhouse", "mcp-proxy", "mcp-server-fetch",
    "mcp-server-git", "mcp-server-qdrant", "mcp-server-sentry", "mcp-server-sqlite",
    "mcp-server-time", "postgres-mcp", "redis-mcp-server",
];
