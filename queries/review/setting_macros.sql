-- What the relations of settings and the risks share.

-- The lines of a file that state the setting at a path, or a part of it.
CREATE MACRO setting_places(origin, path) AS
    list_filter(origin.places, lambda place: starts_with(replace(place.path || '.', '[', '.'), replace(origin.prefix || path || '.', '[', '.')));

-- Evidence for a setting. It quotes the setting's own line where that is known, and else points at its object.
CREATE MACRO quote_setting(origin, path, value) AS list_transform([setting_places(origin, path)[1]], lambda place: {
    'time': origin.time,
    'source': coalesce(place.source, origin.source),
    'line': coalesce(place.line, origin.line),
    'text': concat(coalesce(if(place.path = origin.prefix || path, place.lead, NULL), origin.heading || origin.prefix || path || ': '), value)
})[1];

-- How near two files are: the number of leading parts that their paths share.
CREATE MACRO path_nearness(one, other) AS coalesce(
    list_position(list_transform(list_zip(string_split(one, '/'), string_split(other, '/')), lambda pair: pair[1] IS DISTINCT FROM pair[2]), true) - 1,
    len(string_split(one, '/'))
);

-- What is not stated, such as the cluster of a values file, may be any.
CREATE MACRO may_be_same(one, other) AS coalesce(one = other, true);

-- Whether this version of ARC deadlocks under updateStrategy eventual. One that is not known may.
CREATE MACRO may_have_deadlock(version) AS coalesce(is_at_least(version, '0.5') AND NOT is_at_least(version, '0.15'), true);

-- A Kubernetes quantity, such as 500m or 2Gi, in thousandths of its unit, so that sums are exact.
CREATE MACRO thousandths(quantity) AS round(
    try_cast(regexp_replace(quantity, '(?:[KMGTP]i|[mkMGTP])$', '') AS DOUBLE) * coalesce(MAP {
        'm': 1, 'k': 1e6, 'M': 1e9, 'G': 1e12, 'T': 1e15, 'P': 1e18,
        'Ki': 1e3 * 2 ** 10, 'Mi': 1e3 * 2 ** 20, 'Gi': 1e3 * 2 ** 30, 'Ti': 1e3 * 2 ** 40, 'Pi': 1e3 * 2 ** 50
    }[regexp_extract(quantity, '[A-Za-z]*$')], 1e3)
);

CREATE MACRO readable_quantity(resource, amount) AS CASE
    WHEN NOT regexp_matches(resource, 'memory|storage$|hugepages') THEN format('{:g}', amount / 1e3)
    WHEN amount >= thousandths('1Gi') THEN format('{:.4g}Gi', amount / thousandths('1Gi'))
    ELSE format('{:.4g}Mi', amount / thousandths('1Mi'))
END;

-- A quota has several names for one resource.
CREATE MACRO quota_resource(key) AS
    if(regexp_matches(key, '^(?:cpu|memory|ephemeral-storage|hugepages-.*)$'), 'requests.' || key, regexp_replace(key, '^count/', ''));

-- One figure of a list such as `pods=1,requests.cpu=2`.
CREATE MACRO figure_of(figures, key) AS
    split_part(list_filter(string_split(figures, ','), lambda figure: starts_with(figure, key || '='))[1], '=', 2);

CREATE MACRO json_map(object) AS coalesce(from_json(object, '"MAP(VARCHAR, VARCHAR)"'), MAP {});

-- The item of a JSON list that has this name, such as a container, a volume or a variable.
CREATE MACRO item_named(items, name) AS list_filter(json_extract(items, '$[*]'), lambda item: (item ->> 'name') = name)[1]
