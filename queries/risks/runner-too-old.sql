/*
title = "GitHub will refuse this runner version"
cause = "runner-outdated"
summary = "The runners of {scale_set} have version {runner_version}, and ARC's runners do not update themselves."
explanation = """
GitHub may stop giving jobs to a runner 30 days after a newer one is released, and in public reports it did so after about 60.
The version comes from the image's tag, or else from the runners' logs. The risk is likely once the 30 days are over, and
possible before. It is also only possible where jobs still passed 90 days after the newer release. A tag is judged by today's
date or by --until, and a logged version by the date of its line, since the image behind a tag such as latest moves. The
dates of releases ship with forensics: the newest that it knows is possibly too old once the longest pause between two
releases and the 30 days have passed, and a later one is not judged. GitHub Enterprise Server is not judged either."""
references = [
    "https://github.com/orgs/community/discussions/194762",
    "https://github.com/actions/runner/issues/4392",
    "https://github.com/actions/actions-runner-controller/issues/4242",
]

[[sentence]]
only-with = "superseded"
text = "A newer version was out by {superseded_on}, so GitHub may refuse this one on any day from {due_on}."

[[sentence]]
not-with = "superseded"
text = "It is the newest that this release of forensics knows, but so old that a newer one has probably been out for 30 days."

[[sentence]]
only-with = "tolerated"
text = "Jobs still passed on it long after that."

[[fix]]
step = "now"
why = """
Set the runner's image in template.spec.containers to the latest release, which https://github.com/actions/runner/releases
names, or rebuild your own image on it under a new tag."""

[[fix]]
step = "prevent"
why = "Let a tool such as Renovate or Dependabot raise the version with every release of the runner."
*/
WITH rules AS (SELECT 30 AS days_to_update, 90 AS days_until_surely_refused),

newest AS (
    SELECT arg_max(version, released_on) AS version, max(released_on) AS released_on, max(pause) AS longest_pause
    FROM (SELECT *, released_on - lag(released_on) OVER (ORDER BY released_on) AS pause FROM runner_releases)
),

dated AS (
    SELECT
        one.*,
        coalesce(runner_version_logged_at, asked.until, today.moment)::DATE AS judged_on,
        (SELECT min(released_on) FROM runner_releases WHERE version_numbers(version) > version_numbers(runner_version)) AS superseded_on
    FROM configured_scale_sets AS one, asked, today
    WHERE runner_version IS NOT NULL AND NOT is_on_own_server
)

SELECT
    settings_id, runner_version, superseded_on, superseded_on + days_to_update AS due_on, [runner_quotation] AS evidence,
    succeeded_at > superseded_on + days_until_surely_refused AS is_tolerated,
    if(judged_on >= due_on AND is_tolerated IS NOT TRUE, 'likely', 'possible') AS confidence,
    [if(superseded_on IS NULL, NULL, 'superseded'), if(is_tolerated, 'tolerated', NULL)] AS traits
FROM dated, newest, rules
WHERE superseded_on <= judged_on
    OR version_numbers(tagged_runner_version)[:2] = version_numbers(newest.version)[:2]
        AND judged_on > newest.released_on + longest_pause::INTEGER + days_to_update
