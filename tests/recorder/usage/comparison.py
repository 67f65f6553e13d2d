"""Compares the report of `toolscore usage --json` with what happened."""

from collections import Counter

from world import Json


def call_counts(rows: list[Json], kinds: tuple[str, ...]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for row in rows:
        for kind in kinds:
            counts[f"{kind} of {row['server']}/{row['tool']} in {row['project']}"] += row[kind]
    return counts


def true_facts(truth: Json) -> Json:
    return {
        "sessions": truth["sessions"],
        "requests": truth["model_requests"],
        "unused": truth["never_called"],
        **call_counts(truth["calls"], ("calls", "errors")),
        **call_counts([{**row, "denied": 1} for row in truth["denied"]], ("denied",)),
    }


def reported_facts(report: Json, harness: str) -> Json:
    totals = report["harnesses"].get(harness, {})
    calls = [row for row in report["calls"] if row["harness"] == harness]
    return {
        "sessions": totals.get("sessions", 0),
        "requests": totals.get("requests", 0),
        "unused": sorted(row["server"] for row in report["unused"] if row["harness"] == harness),
        **call_counts(calls, ("calls", "errors", "denied")),
    }


def differences(truth: Json, report: Json) -> list[str]:
    true, reported = true_facts(truth), reported_facts(report, truth["harness"])
    return [
        f"{fact}: happened {true.get(fact, 0)}, reported {reported.get(fact, 0)}"
        for fact in true | reported
        if true.get(fact, 0) != reported.get(fact, 0)
    ]
