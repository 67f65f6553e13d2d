-- Loads rows into DuckDB, for summaries.sql. Run it in the folder that holds the .ndjson files:
--
--   duckdb -c ".read duckdb.sql" -c ".read summaries.sql" -c "FROM servers"
--
-- The columns are spelled out because a sample of the rows may lack some. A torn line is dropped
-- here, and its report is then counted as unreadable.
CREATE OR REPLACE TEMPORARY TABLE fleet_rows AS
SELECT * FROM read_ndjson('**/*.ndjson', ignore_errors = true, columns = {
    schema_version: 'BIGINT', kind: 'STRING', report_id: 'STRING', seq: 'BIGINT',
    machine: 'STRING', user_name: 'STRING', project: 'STRING',
    generated_at: 'STRING', generated_unix: 'BIGINT', os: 'STRING', toolscore_version: 'STRING',
    launched: 'BOOLEAN', complete: 'BOOLEAN', narrowed: 'BOOLEAN', row_count: 'BIGINT',
    harness: 'STRING', servers: 'BIGINT', tools: 'BIGINT', tokens: 'BIGINT', is_partial: 'BOOLEAN',
    token_basis: 'STRING',
    identity: 'STRING', server: 'STRING', scope: 'STRING', path: 'STRING', line: 'BIGINT',
    enabled: 'BOOLEAN', state: 'STRING', status: 'STRING', transport: 'STRING', version: 'STRING',
    also_runs: 'STRING', exact_version: 'STRING', arguments: 'STRING', tools_id: 'STRING',
    grade: 'STRING', tool: 'STRING', definition_id: 'STRING',
    rule: 'STRING', severity: 'STRING', message: 'STRING'
});

CREATE OR REPLACE TEMPORARY VIEW settings AS
SELECT epoch(now()) AS now_unix, 7 * 86400 AS stale_after_seconds;
