/*
title = "Calls to the Kubernetes API go to the proxy"
cause = "kube-api-unavailable"
summary = "{caller} will send its calls to the Kubernetes API to the proxy, because {list} has no address that can be the API server's."
explanation = """
The listener or the controller has an HTTPS proxy, and its list of exceptions holds no IP address or range but local ones. A pod
calls the API server by its IP address, so names such as .svc and .cluster.local do not exempt it. The risk is likely in a file.
It is only possible where the proxy runs inside the cluster, and in an installation that has not lost the API server. It is
dropped once a runner has been made with these settings, which proves that the calls get through."""
references = ["https://github.com/actions/actions-runner-controller/pull/2286"]

[[fix]]
step = "now"
why = "Add the CLUSTER-IP that this command shows to {list}, and keep the entries that are there."
command = "kubectl get service kubernetes -n default"
*/
WITH environments AS (
    SELECT
        settings_id, scale_set, cluster, origin, is_installed, has_had_runner, spec -> 'proxy' AS proxy,
        item_named(spec -> '$.listenerTemplate.spec.containers', 'listener') -> 'env' AS env,
        'listenerTemplate.spec.containers[listener].env' AS env_path
    FROM configured_scale_sets
    UNION ALL BY NAME
    SELECT cluster, origin, is_installed, env, env_path, EXISTS (
        FROM standing_traces JOIN known_scale_sets AS known USING (scale_set)
        WHERE is_installed AND topic = 'runner-reached' AND may_be_same(known.cluster, controller.cluster)
            AND coalesce(last_at >= changed_at, true)
    ) AS has_had_runner
    FROM configured_controllers AS controller
),

-- Go reads the name in capitals first.
variables AS (
    SELECT
        *,
        coalesce(item_named(env, 'HTTPS_PROXY'), item_named(env, 'https_proxy')) AS proxy_variable,
        coalesce(item_named(env, 'NO_PROXY'), item_named(env, 'no_proxy')) AS list_variable,
        proxy ->> '$.https.url' AS proxy_url
    FROM environments
    WHERE NOT has_had_runner AND item_named(env, 'KUBERNETES_SERVICE_HOST') IS NULL
),

proxied AS (
    SELECT
        *,
        if(list_variable IS NULL, coalesce(array_to_string(proxy ->> '$.noProxy[*]', ','), ''), list_variable ->> 'value') AS exceptions,
        CASE
            WHEN list_variable IS NOT NULL THEN format('{}[{}]', env_path, list_variable ->> 'name')
            WHEN proxy_url IS NOT NULL THEN 'proxy.noProxy'
            ELSE env_path || '[NO_PROXY]'
        END AS list_path
    FROM variables
    WHERE proxy_url != '' OR proxy_variable IS NOT NULL AND (proxy_variable ->> 'value') IS DISTINCT FROM ''
),

-- An entry may be the API server if it is everything, an address, a value from elsewhere, or the name that AKS gives it.
exposed AS (
    FROM proxied
    WHERE [] = list_filter(
        regexp_split_to_array(exceptions, '\s*,\s*'),
        lambda entry: regexp_matches(trim(entry), '^\*$|^\d+\.\d+\.\d+\.\d+|:.*:|[$\[{]|azmk8s\.io')
            AND NOT regexp_matches(trim(entry), '^(?:127\.|169\.254\.|0\.0\.0\.0$|\[?::1\]?(?:/128)?$)')
    )
)

SELECT
    settings_id, cluster,
    if(settings_id IS NULL, 'The controller', concat_ws(' of ', 'The listener', scale_set)) AS caller,
    if(list_path = 'proxy.noProxy', list_path, 'NO_PROXY in its env') AS list,
    CASE
        WHEN EXISTS (
            FROM past_incidents AS past
            WHERE cause = 'kube-api-unavailable' AND may_be_same(past.cluster, exposed.cluster) AND may_be_same(past.scale_set, exposed.scale_set)
        ) THEN 'likely'
        WHEN is_installed OR regexp_matches(proxy_url, '\.svc\b') THEN 'possible'
        ELSE 'likely'
    END AS confidence,
    [
        if(
            proxy_url IS NULL,
            quote_setting(origin, format('{}[{}]', env_path, proxy_variable ->> 'name'), 'set'),
            quote_setting(origin, 'proxy.https.url', proxy_url)
        ),
        quote_setting(origin, list_path, coalesce(nullif(exceptions, ''), 'not set'))
    ] AS evidence
FROM exposed
