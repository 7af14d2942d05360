-- The labels that a scale set answers to, in the form in which they are compared.
CREATE MACRO runner_labels(name, extra_labels) AS
    list_transform(list_concat([name], extra_labels), lambda label: replace(lower(label), '_', '-'))
