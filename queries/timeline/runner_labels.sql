-- A label in the form in which labels are compared.
CREATE MACRO plain_label(label) AS replace(lower(label), '_', '-');

-- The labels that a scale set answers to.
CREATE MACRO runner_labels(name, extra_labels) AS list_transform(list_concat([name], extra_labels), lambda label: plain_label(label))
