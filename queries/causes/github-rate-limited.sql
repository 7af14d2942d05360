/*
title = "GitHub rate-limits the credentials"
group = "GitHub"
summary = "GitHub rate-limited the credentials of {scale_set}."
explanation = """
Everything that shares a token or an App installation shares its hourly quota."""
lasts = "20m"
cleared-by = ["runner-registered", "scale-set-registered", "listener-answered", "runner-connected", "runner-deregistered", "job-started"]
cleared-on = "component"
overrides = ["listener-stalled", "github-service-error", "github-auth-failed"]
leads-to = ["finalizer-stuck"]

[[by-version]]
before-version = "0.15.1"
explanation = """
The controller's retry delay doubles meanwhile, so recovery can lag the quota's reset."""

[[by-version]]
from-version = "0.15.1"
explanation = """
The controller waits for as long as GitHub asks, and then tries again."""

[[fix]]
step = "now"
why = """
Wait for the quota to reset, within the hour, or move the scale set to a GitHub App of its own, whose quota is
separate. Stop any loop of failing runners or listeners."""

[[fix]]
step = "now"
why = "Upgrade in place to 0.15.1. Until then, retries at GitHub's limit can occupy all of the controller's workers."
from-version = "0.15.0"
before-version = "0.15.1"

[[fix]]
step = "now"
why = "After the reset, restart the controller to skip its retry delay."
command = "kubectl rollout restart deployment -n {controller_namespace} -l {controller_labels}"
before-version = "0.15.1"

[[fix]]
step = "verify"
why = "The listener pod runs."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Give ARC a GitHub App of its own, and fix crash loops, which spend the quota."
*/
SELECT *, strength AS confidence FROM github_faults WHERE signal = 'github-throttled' AND voice != 'job'
UNION ALL BY NAME
SELECT *, strength AS confidence FROM unsurvived WHERE signal = 'github-throttled' AND voice = 'job'
