-- The summaries of `toolscore fleet`, in SQL that DuckDB and Spark both run.
-- It needs `fleet_rows` and `settings`, which duckdb.sql or spark.py defines.

-- The same report given twice counts once.
CREATE OR REPLACE TEMPORARY VIEW distinct_rows AS
SELECT DISTINCT * FROM fleet_rows WHERE report_id IS NOT NULL;

-- Reports that have all their rows, in a known schema, and are not dated over a day ahead.
CREATE OR REPLACE TEMPORARY VIEW readable_reports AS
SELECT r.*
FROM distinct_rows r
JOIN (SELECT report_id, count(*) AS found FROM distinct_rows GROUP BY report_id) n
    ON n.report_id = r.report_id
CROSS JOIN settings s
WHERE r.kind = 'report' AND r.schema_version = 1 AND n.found = r.row_count
    AND r.generated_unix <= s.now_unix + 86400;

-- For each machine, user and project: the newest complete report, or failing that the newest.
-- A narrowed one gives way to a whole one.
CREATE OR REPLACE TEMPORARY VIEW counted_reports AS
SELECT report_id, machine, user_name, project, generated_at, complete, narrowed,
    generated_unix < now_unix - stale_after_seconds AS stale
FROM (
    SELECT *, row_number() OVER (
        PARTITION BY machine, user_name, project
        ORDER BY complete DESC, narrowed, generated_unix DESC, report_id DESC
    ) AS place
    FROM readable_reports
) ranked
CROSS JOIN settings
WHERE place = 1;

-- Start your own queries here.
CREATE OR REPLACE TEMPORARY VIEW counted_rows AS
SELECT * FROM distinct_rows WHERE report_id IN (SELECT report_id FROM counted_reports);

CREATE OR REPLACE TEMPORARY VIEW summary AS
SELECT c.machines, c.stale, c.incomplete, a.named + a.ids - r.readable AS unreadable,
    c.reports, c.narrowed, r.readable - c.reports AS superseded
FROM (
    SELECT count(DISTINCT machine) AS machines,
        count(DISTINCT CASE WHEN stale THEN machine END) AS stale,
        count(DISTINCT CASE WHEN NOT complete THEN machine END) AS incomplete,
        count(*) AS reports,
        count(CASE WHEN narrowed THEN 1 END) AS narrowed
    FROM counted_reports
) c
CROSS JOIN (SELECT count(*) AS readable FROM readable_reports) r
CROSS JOIN (
    SELECT count(CASE WHEN kind = 'unreadable' THEN 1 END) AS named,
        count(DISTINCT report_id) AS ids
    FROM fleet_rows
) a;

CREATE OR REPLACE TEMPORARY VIEW servers AS
SELECT identity,
    count(DISTINCT CASE WHEN enabled THEN machine END) AS machines,
    count(DISTINCT machine) AS configured_on
FROM counted_rows WHERE kind = 'entry' GROUP BY identity;

CREATE OR REPLACE TEMPORARY VIEW server_harnesses AS
SELECT identity, harness, count(DISTINCT machine) AS machines
FROM counted_rows WHERE kind = 'entry' AND enabled GROUP BY identity, harness;

CREATE OR REPLACE TEMPORARY VIEW server_versions AS
SELECT identity, version, count(DISTINCT machine) AS machines
FROM counted_rows WHERE kind = 'entry' AND enabled GROUP BY identity, version;

-- One row for each tool list of a release that shows more than one.
CREATE OR REPLACE TEMPORARY VIEW tool_drift AS
WITH comparable AS (
    SELECT identity, exact_version AS version, arguments, harness, tools_id, machine
    FROM counted_rows WHERE kind = 'entry' AND exact_version IS NOT NULL
), differing AS (
    SELECT identity, version, arguments, harness FROM comparable
    GROUP BY identity, version, arguments, harness
    HAVING count(DISTINCT tools_id) > 1 AND count(DISTINCT machine) > 1
)
SELECT identity, version, arguments, harness, tools_id, count(DISTINCT machine) AS machines
FROM comparable JOIN differing USING (identity, version, arguments, harness)
GROUP BY identity, version, arguments, harness, tools_id;

CREATE OR REPLACE TEMPORARY VIEW findings AS
SELECT rule, severity, count(*) AS count, count(DISTINCT machine) AS machines
FROM counted_rows WHERE kind = 'finding' GROUP BY rule, severity;

-- Percentiles by nearest rank, over the reports in which the harness loads a server. Each basis has
-- its own row, and reports without a figure are counted with the first.
CREATE OR REPLACE TEMPORARY VIEW token_load AS
WITH loads AS (
    SELECT harness, machine, tokens, is_partial,
        CASE WHEN tokens IS NOT NULL THEN coalesce(token_basis, 'o200k_base') END AS own_basis
    FROM counted_rows WHERE kind = 'harness' AND servers IS DISTINCT FROM 0
), based AS (
    SELECT *, coalesce(own_basis, min(own_basis) OVER (PARTITION BY harness)) AS token_basis
    FROM loads
), ranked AS (
    SELECT *, count(tokens) OVER (PARTITION BY harness, token_basis) AS n,
        row_number() OVER (
            PARTITION BY harness, token_basis ORDER BY tokens NULLS LAST, machine DESC
        ) AS place
    FROM based
)
SELECT harness, token_basis,
    count(tokens) AS measured,
    count(CASE WHEN is_partial THEN tokens END) AS partial,
    count(*) - count(tokens) AS unmeasured,
    min(CASE WHEN place * 100 >= n * 50 THEN tokens END) AS median,
    min(CASE WHEN place * 100 >= n * 95 THEN tokens END) AS p95,
    max(tokens) AS worst,
    max(CASE WHEN place = n THEN machine END) AS worst_machine
FROM ranked GROUP BY harness, token_basis;
