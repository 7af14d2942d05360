/*
title = "GitHub cannot be reached from the cluster"
group = "GitHub"
summary = "Connections to GitHub failed for {scale_set}: {detail}."
explanation = """
The request never got an answer: DNS, a proxy, a firewall, or a certificate that the pod does not trust. The
controller, the listener and the runners each connect by themselves, so one may fail while the others work."""
lasts = "20m"
cleared-by = ["runner-registered", "scale-set-registered", "listener-answered", "runner-connected", "runner-deregistered", "job-started"]
cleared-on = "component"
overrides = ["listener-stalled", "github-service-error"]
leads-to = ["listener-session-conflict", "finalizer-stuck", "runner-exits-early", "runner-stuck"]

[[fix]]
step = "now"
why = """
Allow egress on port 443 to github.com, api.github.com and *.actions.githubusercontent.com, or your own server, in
network policies, firewalls and NAT. Behind a proxy, set proxy.https.url in the values."""
command = "kubectl get networkpolicies -A"

[[fix]]
step = "now"
why = """
For a name that does not resolve, check cluster DNS. For a certificate error, give the scale set your CA in
githubServerTLS."""
command = "kubectl get pods -n kube-system -l k8s-app=kube-dns"

[[fix]]
step = "verify"
why = "The listener pod stays up."
command = "kubectl get pods -n {controller_namespace} -l {listener_labels}"

[[fix]]
step = "prevent"
why = "Allow egress to GitHub's API and Actions hosts from both the controller's and the runners' namespaces."
*/
-- A connected runner retries a broken poll by itself, and says so only when that fails.
SELECT fact.*, if(
    regexp_matches(text, clean_up_pattern()) OR component = 'runner' AND connected_at < time AND NOT regexp_matches(text, runner_gave_up_pattern()),
    'possible', strength
) AS confidence
FROM github_faults AS fact LEFT JOIN runners USING (scale_set, runner)
WHERE signal = 'github-no-route' AND NOT is_short_deadline AND (voice = 'job' AND has_succeeded) IS NOT TRUE
