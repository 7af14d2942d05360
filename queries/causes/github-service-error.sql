/*
title = "GitHub's Actions service is failing"
group = "GitHub"
summary = "GitHub's Actions service answered {scale_set} with errors: {detail}."
explanation = """
GitHub answered with a 5xx status, with 200 and an empty body, or too late. A listener exits and is re-created until
the service recovers. A session conflict can follow, because the old session could not be closed."""
lasts = "20m"
cleared-by = ["runner-registered", "scale-set-registered", "listener-answered", "runner-connected", "runner-deregistered", "job-started"]
cleared-on = "component"
overrides = ["listener-stalled"]
leads-to = ["listener-session-conflict", "finalizer-stuck", "runner-exits-early", "runner-stuck"]

[[fix]]
step = "now"
why = "Check githubstatus.com, or your Enterprise Server's health, and wait: ARC recovers by itself."

[[fix]]
step = "verify"
why = "The listener pod stays up. If it does not, GitHub may have lost the scale set: ask again."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"
*/
SELECT *, if(regexp_matches(text, clean_up_pattern()), 'possible', strength) AS confidence
FROM github_faults
WHERE signal IN ('github-failing', 'github-retrying') OR is_short_deadline
