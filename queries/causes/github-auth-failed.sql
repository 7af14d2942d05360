/*
title = "GitHub refuses the credentials"
group = "Credentials"
summary = "GitHub refused the credentials of {scale_set}: {detail}."
explanation = """
The token has expired or been revoked, the App lacks a permission, or githubConfigUrl names something that the
credentials cannot see, which GitHub answers with 404. An organization needs the self-hosted runners permission; a
repository needs Administration write."""
lasts = "20m"
cleared-by = ["runner-registered", "scale-set-registered", "listener-answered", "runner-connected", "runner-deregistered", "job-started"]
cleared-on = "component"
overrides = ["listener-stalled"]
leads-to = ["finalizer-stuck"]

[[fix]]
step = "now"
why = """
Check that githubConfigUrl is right, and that the token or App is valid and has the permission to manage its runners."""
command = "kubectl get autoscalingrunnersets -n {namespace} {name} -o custom-columns=NAME:.metadata.name,URL:.spec.githubConfigUrl,SECRET:.spec.githubConfigSecret"

[[fix]]
step = "now"
why = """
After changing the secret, delete the AutoscalingListener, which makes its config secret anew. A new pod alone can
keep the old credentials."""
command = "kubectl delete autoscalinglistener -n {controller_namespace} -l {listener_labels}"
warning = "With updateStrategy eventual, idle runners can keep the new listener from starting."
warning-before-version = "0.15.0"

[[fix]]
step = "verify"
why = "The listener pod stays up."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Use a GitHub App, whose credentials do not expire as a token does."
*/
-- A job's own calls get the same answers, so a body counts only beside an error of ARC's.
SELECT
    *,
    if(bool_and(regexp_matches(text, answer_body_pattern())) OVER (PARTITION BY capture), at_most(strength, 'possible'), strength)
        AS confidence
FROM github_faults
WHERE signal = 'github-refused'
